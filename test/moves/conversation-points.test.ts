import { expect, test } from 'vitest';
import type { ModelCall } from '../../src/demo/model/script.ts';
import { createWorld, FOREVER, gate, type World } from '../rig/world.ts';

/** Every message and every answer in these stories has a word of its own that begins with `w-`. */
function wordsIn(call: ModelCall | undefined): string[] {
  return [...new Set(call?.body.match(/\bw-[a-z]+\d*\b/g))];
}

async function say(world: World, name: string, text: string): Promise<void> {
  await world.run('send', name, text);
  await world.reeve(['wait', name]);
}

// One story for each agent, as each start of OpenCode takes seconds.
test.each(['codex', 'claude', 'opencode'])(
  'wherever %s is taken back to, its model has just what it had then',
  async (agent) => {
    const steered = gate();
    const world = await createWorld({
      'w-first': [[{ create: 'first.txt', content: 'one\n' }], [{ say: 'w-created' }]],
      'w-slow': [[{ until: steered.until }, { run: 'true' }], [{ say: 'w-steered' }]],
      'w-stuck': [[FOREVER]],
      'w-broken': [[{ fail: 400 }]],
    });
    let answers = 0;
    world.improvise = () => [{ say: `w-answer${++answers}` }];
    world.compaction = [{ say: 'w-summary' }];
    await world.git('init');
    await world.git('commit', '--allow-empty', '-m', 'Begin');
    const session = async () => (await world.record('a')).session;

    await world.start('a', 'w-first', '--agent', agent, '--access', 'full');
    await world.run('wait', 'a');
    await world.run('send', 'a', 'w-slow');
    await world.untilModelHears('w-slow');
    await world.run('send', 'a', 'w-aside');
    steered.open();
    await world.run('wait', 'a');
    await world.run('send', 'a', 'w-stuck');
    await world.untilModelHears('w-stuck');
    await world.run('interrupt', 'a');
    await world.untilState('a', 'idle');
    await say(world, 'a', 'w-broken');
    await say(world, 'a', 'w-mended');
    await world.run('review', 'a');
    await world.run('wait', 'a');
    await say(world, 'a', 'w-reviewed');
    await world.run('compact', 'a');
    await world.untilState('a', 'idle');
    await say(world, 'a', 'w-compacted');
    await world.run('daemon', 'stop');
    await say(world, 'a', 'w-resumed');
    const { context } = await session();
    await say(world, 'a', 'w-last');

    const turns: { turn: number; message: string }[] = await world.run('turns', 'a');
    const story = world.calls.filter(({ purpose }) => purpose === 'turn');
    const isOpening = ({ message }: { message: string }) => message.startsWith('w-');
    for (const { turn, message } of turns.filter(isOpening).reverse()) {
      const { tokens } = await session();
      await world.run('rewind', 'a', '--to', String(turn), '--conversation');
      if (message === 'w-last') {
        expect((await session()).context).toEqual(context);
        // An agent that is joined again repeats what it has stored, and the copy may have that under new ids.
        const { id } = await session();
        await world.call('session/commands', { session: id });
        const shown = await world.items('a');
        await world.killSupervisor();
        await world.run('ls');
        await world.call('session/commands', { session: id });
        expect(await world.items('a')).toEqual(shown);
      }
      await say(world, 'a', `w-again${turn}`);
      const then = wordsIn(story.find((call) => wordsIn(call).includes(message)));
      expect(wordsIn(world.calls.at(-1)), `before ${message}`).toEqual(then.with(-1, `w-again${turn}`));
      const after = await session();
      const spent = (after.tokens?.input ?? 0) - (tokens?.input ?? 0);
      expect(spent / (after.context?.used ?? 0), 'calls that were counted').toBeCloseTo(1, 1);
      expect(after.mode?.access).toBe('full');
    }

    expect(world.file('first.txt')).toBe('one\n');
    const { text } = await world.run('handoff', 'a', '--print');
    expect(text.match(/\bw-[a-z]+\d*/g)).toEqual(['w-again1', `w-answer${answers}`]);
    const { agentSessionId } = await session();
    await world.run('rm', 'a');
    expect(await world.run('import', '--agent', agent)).toMatchObject([{ id: agentSessionId }]);
  },
  480_000,
);

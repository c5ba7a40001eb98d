/** What the composer's commands ask of the supervisor, judged by what the model then receives. */
import { expect, test } from 'vitest';
import { FOREVER } from '../rig/world.ts';
import type { Stage } from './stage.ts';

export function slashCommandScenarios({ capabilities, start, testIf, world, scenes }: Stage): void {
  test('/clear ends the turn and empties the context, and the session stays, also over a restart', async () => {
    const session = await start([[{ say: 'The word is heron.' }], [FOREVER]], '--access', 'read-only');
    const before = await session.run('wait');
    await session.run('send', 'Go on.');
    await session.untilCalled(2);
    await session.run('send', 'Later.', '--follow-up');
    await world().call('session/clear', { session: session.id });
    await expect
      .poll(session.record)
      .toMatchObject({ session: { state: 'idle', context: null, turn: null } });
    expect(await session.deliveries()).toMatchObject({ 'Later.': 'held' });

    await world().run('daemon', 'stop');
    await world().run('daemon', 'start');
    const fresh = `Afresh in ${session.name}.`;
    scenes[fresh] = [[{ say: 'A new start.' }]];
    await session.run('send', fresh);
    await expect.poll(async () => (await session.items()).at(-1)).toMatchObject({ text: 'A new start.' });
    const call = world().calls.findLast(({ purpose }) => purpose === 'turn');
    expect(call.messages).toEqual([fresh]);
    expect(call.body).not.toMatch(/heron|Go on\./);

    const { name, cwd, mode } = before;
    expect((await session.record()).session).toMatchObject({ name, cwd, mode });
    expect((await session.items()).map(({ text }) => text).join('\n')).toMatch(
      /The word is heron[\s\S]*Context cleared[\s\S]*Afresh/,
    );
  });

  testIf('compact', 'compactCommand')(
    '/compact has the model sum up the history, and goes on from that',
    async () => {
      const session = await start([[{ say: 'The word is heron.' }]]);
      await session.run('wait');
      const own = await world().call('session/commands', { session: session.id });
      // The composer leaves it to the agent's own command if there are instructions, or no other way.
      const takesInstructions = own.some(({ name }) => name === 'compact');
      if (takesInstructions) await session.run('send', '/compact keep the birds', '--follow-up');
      else
        await (capabilities.compact
          ? session.run('compact')
          : session.run('send', '/compact', '--follow-up'));
      await session.run('send', 'After compacting.', '--follow-up');
      await session.run('wait');
      expect(world().calls.at(-1).body).toMatch(/Summary: the work so far\.[\s\S]*After compacting\./);
      const compaction = world().calls.findLast(({ purpose }) => purpose === 'compaction');
      expect(compaction.body).toContain('The word is heron.');
      expect(compaction.body.includes('keep the birds')).toBe(takesInstructions);
    },
  );
}

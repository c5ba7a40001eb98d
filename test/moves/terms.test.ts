import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

const TERMS = 'The terms of this session';

// These two keep the terms in the conversation. OpenCode has a field of its own for them.
test.each(['codex', 'claude'])(
  "the model's terms are not among the person's words in a session of %s that is rewound, exported and imported",
  async (agent) => {
    const world = await createWorld();
    async function say(text: string) {
      await world.run('send', 'a', text);
      await world.run('wait', 'a');
    }
    await world.start('a', 'hello', '--agent', agent);
    await world.run('wait', 'a');
    await world.run('set', 'a', '--access', 'read-only');
    await say('mistake');
    expect(await world.run('rewind', 'a', '--conversation')).toMatchObject({ message: 'mistake' });
    await say('better');
    expect(world.calls.findLast(({ purpose }) => purpose === 'turn').body).toContain('Access is read-only');
    const { stdout } = await world.reeve(['export', 'a']);
    expect(stdout).toContain('better');
    expect(stdout).not.toContain(TERMS);

    const { agentSessionId } = (await world.record('a')).session;
    await world.run('rm', 'a');
    const { found } = await world.call('import/list', { agent });
    expect(found).toContainEqual(expect.objectContaining({ agentSessionId }));
    expect(JSON.stringify(found)).not.toContain(TERMS);
    await world.call('import/take', { agent, agentSessionId, name: 'b' });
    const items = await world.items('b');
    expect(items.filter(({ kind }) => kind === 'message').map(({ text }) => text)).toEqual([
      'hello',
      'better',
    ]);
    expect(JSON.stringify(items)).not.toContain(TERMS);
  },
);

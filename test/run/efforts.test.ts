import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/client/index.ts';
import { createWorld } from '../rig/world.ts';

test("a task's turn and a client's message each have their effort, for one turn", async () => {
  const world = await createWorld();
  writeFileSync(
    join(world.project, 'task.json'),
    JSON.stringify({
      name: 'a',
      agent: 'codex',
      effort: 'low',
      turns: [{ prompt: 'Think', effort: 'xhigh' }, { prompt: 'Write' }],
    }),
  );
  await world.run('run', '--task', 'task.json');
  const client = await connect({ env: world.env });
  try {
    await client.send('a', 'Check', { effort: 'high' });
    await client.send('a', 'Tidy', { followUp: true });
  } finally {
    client.close();
  }
  await world.run('wait', 'a');
  const turns = world.calls.filter(({ purpose }) => purpose === 'turn');
  expect(turns.map(({ messages, body }) => [messages.at(-1), JSON.parse(body).reasoning.effort])).toEqual([
    ['Think', 'xhigh'],
    ['Write', 'low'],
    ['Check', 'high'],
    ['Tidy', 'low'],
  ]);
});

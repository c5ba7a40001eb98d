import { expect, test } from 'vitest';
import { createWorld, FOREVER } from '../rig/world.ts';

test('status never starts a supervisor', async () => {
  const world = await createWorld();
  expect(await world.reeve(['status', '--tmux'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(await world.run('status')).toMatchObject({ running: false, needsYou: 0 });
  expect(world.processes()).toEqual([]);
});

test('status counts sessions, and no name reaches a tmux format', async () => {
  const world = await createWorld({ ask: [[{ run: 'true', because: 'why' }]], work: [[FOREVER]] });
  await world.start('#(touch x)', 'ask');
  await world.start('b', 'work');
  await world.untilRequest('#(touch x)');
  expect((await world.reeve(['status'])).stdout).toBe('1 needs you · 1 working');
  expect((await world.reeve(['status', '--tmux'])).stdout).toBe(
    '#[reverse,bold] ◆ 1 #[noreverse,nobold] ● 1',
  );
  expect(await world.run('status')).toEqual({
    running: true,
    needsYou: 1,
    working: 1,
    unreached: [],
    failed: 0,
    idle: 0,
    stopped: 0,
    requests: 1,
  });
});

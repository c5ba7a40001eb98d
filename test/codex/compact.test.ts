import { expect, test } from 'vitest';
import { createWorld, gate } from '../rig/world.ts';

test('compaction waits for the turn to end, and shows the context before and after', async () => {
  const { until, open } = gate();
  const world = await createWorld({ work: [{ acts: [{ until }, { say: 'Done' }], contextTokens: 90_000 }] });
  await world.start('a', 'work');
  await world.untilModelHears('work');
  expect((await world.reeve(['compact', 'a'])).stdout).toBe('Compacting a when its turn ends.');
  open();
  const { context } = await world.run('wait', 'a');

  expect(context.used).toBeLessThan(20_000);
  const after = context.used.toLocaleString('en-US');
  expect(await world.items('a')).toMatchObject([
    { kind: 'message' },
    { kind: 'text', text: 'Done', status: 'done' },
    {
      kind: 'notice',
      text: expect.stringMatching(`^Compacted from 90,020 tokens \\(\\d+%\\) to ${after} tokens`),
    },
  ]);
});

test.each([
  ['', false],
  [', also when the supervisor is killed meanwhile', true],
])('messages sent during a compaction are delivered once and in order%s', async (_, crash) => {
  const { until, open } = gate();
  const world = await createWorld();
  world.compaction = [{ until }, { say: 'Summary' }];
  await world.start('a', 'work');
  await world.run('wait', 'a');
  await world.run('compact', 'a');
  await expect.poll(() => world.calls.at(-1).purpose).toBe('compaction');
  await world.run('send', 'a', 'A');
  await world.run('send', 'a', 'B');
  if (crash) await world.killSupervisor();
  expect(await world.deliveries('a')).toMatchObject({ A: 'queued', B: 'queued' });

  open();
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['work', 'A', 'B']);
});

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test('the commands show which turn deleted an untracked file, and what was in it', async () => {
  const world = await createWorld({ tidy: [[{ run: 'rm notes.txt' }]] });
  const print = async (...args: string[]) => (await world.reeve(args)).stdout;
  await world.git('init');
  writeFileSync(join(world.project, 'notes.txt'), 'mine\n');
  await world.run('new', 'hello', '--name', 'a', '--access', 'full');
  await world.run('wait', 'a');
  expect(await print('send', 'a', 'tidy')).toContain('Sent to a');
  await world.run('wait', 'a');
  expect(existsSync(join(world.project, 'notes.txt'))).toBe(false);

  expect(await world.run('turns', 'a')).toMatchObject([
    { turn: 1, message: 'hello', at: expect.any(Number), files: [] },
    { turn: 2, message: 'tidy', files: ['notes.txt'], whyNoCheckpoint: null },
  ]);
  expect(await print('turns', 'a')).toMatch(/\n1 .* hello +nothing\n2 .* tidy +notes\.txt \(deleted\)/);
  expect(await print('diff', 'a')).toContain('(deleted in turn 2)\n@@ -1 +0,0 @@\n-mine');
  expect(await print('diff', 'a', '--turn', 'last')).toContain('-mine');
  expect(await print('diff', 'a', '--turn', '1')).toContain('Nothing differs from the start of turn 1.');
  expect((await world.reeve(['diff', 'a', '--turn', '0'])).exitCode).toBe(2);
  expect(await print('reclaim', '--older-than', '1ms', '--dry-run')).toMatch(
    /Checkpoints take \d+ KiB\. Those of 1 session would be removed\./,
  );
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('work in a worktree is read, commented on, corrected, merged and exported, all from the dashboard', async () => {
  const world = await createWorld({
    'set the fee': [
      [{ edit: 'fee.js', before: 'const fee = 0;', after: 'const fee = 4;' }],
      [{ say: 'It is set.' }],
    ],
    '+const fee = 4;\n```\nMake it five': [
      [{ edit: 'fee.js', before: 'const fee = 4;', after: 'const fee = 5;' }],
      [{ say: 'It is five.' }],
    ],
  });
  writeFileSync(join(world.project, 'fee.js'), 'const fee = 0;\n');
  await world.git('init', '--quiet');
  await world.git('config', 'user.name', 'Ada');
  await world.git('config', 'user.email', 'ada@example.invalid');
  await world.git('add', '.');
  await world.git('commit', '--quiet', '--message', 'Start');
  await world.start('a', 'set the fee', '--worktree');
  const dashboard = await openDashboard(world);
  const shows = (text: string) => () => dashboard.screen().includes(text);
  await dashboard.waitFor('It is set.');
  await dashboard.waitFor('+1 −1');

  await dashboard.pressUntil('d', shows('Diff of a'));
  await dashboard.waitFor('+ const fee = 4;');
  dashboard.write(`GcMake it five${KEYS.enter}`);
  await dashboard.pressUntil('s', shows('Sent 1 comment'));
  dashboard.write(KEYS.escape);
  await dashboard.waitFor(/Make it five.*It is five.*Idle/s);

  await dashboard.pressUntil('M', shows('Land a on'));
  await dashboard.pressUntil('m', shows('Merge a into'));
  await dashboard.waitFor('Nothing conflicts.');
  await dashboard.pressUntil('y', shows('Merged into'));
  expect(readFileSync(join(world.project, 'fee.js'), 'utf8')).toBe('const fee = 5;\n');
  expect((await world.git('log', '--format=%s')).stdout).toContain('Update fee.js');

  const file = join(world.project, 'a.md');
  await dashboard.pressUntil('E', shows('to a new .md'));
  dashboard.write(`${KEYS.ctrlU}${file}${KEYS.enter}`);
  await dashboard.waitFor('Wrote');
  expect(readFileSync(file, 'utf8')).toContain('> Make it five');
});

import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { HOME, record, said } from './rig/samples.ts';

const NAME = 'add-cart-persistence';
const path = `${HOME}/.local/state/reeve/worktrees/shop/${NAME}`;
const inWorktree = () =>
  record(NAME, {
    cwd: path,
    worktree: { path, branch: `reeve/${NAME}-again`, source: `${HOME}/shop`, target: 'main', setup: 'done' },
  });

test('a narrow pane names the repository and the target of a worktree', async () => {
  const { press, screen } = await openDashboard([inWorktree()], { size: [45, 30] });
  await press('enter');
  expect(screen()).toContain(`${NAME}  shop worktree`);
  expect(screen()).toMatch(/branch reeve\/add-cart\S*… → main/);
});

test('a wide pane has its whole path', async () => {
  const { screen } = await openDashboard([inWorktree()], { size: [220, 60] });
  expect(screen()).toContain(`${NAME}  ~/.local/state/reeve/worktrees/shop/${NAME}`);
});

test('the status drops its advice whole to tell that there is more below', async () => {
  const items = [said('one', 1, 'A line.\n\n'.repeat(40))];
  const { press, screen } = await openDashboard([record('one')], { items, size: [40, 30] });
  await press('enter', 'g');
  expect(screen()).toMatch(/○ Idle +↓ more below · G/);
});

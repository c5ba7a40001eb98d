import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { CWD, record } from './rig/samples.ts';
import { inWorktree } from './rig/work.ts';

const place = (name: string) => ({ path: `/trees/${name}`, branch: `reeve/${name}`, source: CWD });
const DISCARDED = { ...place('old'), name: 'old-1', discardedAt: 0, expiresAt: 1 };

async function open(command: string) {
  const dashboard = await openDashboard([record('one', inWorktree('one'))], {
    prepare({ handlers }) {
      const empty = { ...place('empty'), keptBecause: null };
      const worktrees = [empty, { ...place('full'), keptBecause: 'it has uncommitted changes' }];
      handlers['worktree/list'] = () => ({ worktrees, discarded: [DISCARDED] });
      handlers['worktree/prune'] = () => worktrees;
      handlers['worktree/restore'] = () => place('old');
      handlers['session/remove'] = () => ({
        worktree: { ...place('one'), keptBecause: null, discarded: DISCARDED },
      });
    },
  });
  await dashboard.type(`${command}\n`);
  await dashboard.wait();
  return dashboard;
}

test('worktrees that no session has are pruned, discarded and brought back', async () => {
  const { press, screen, source } = await open(':worktrees that');
  expect(screen()).toMatch(/reeve\/empty.*holds no work.*uncommitted changes.*discarded, and kept until/s);
  await press('P', 'y');
  expect(screen()).toContain('Removed 1 worktree, and kept 1.');
  await press('j', 'D');
  expect(screen()).toMatch(/Discard reeve\/full\?.*14 days/s);
  await press('y', 'j', 'R');
  expect(source.paramsOf('worktree/discard')).toEqual([{ path: '/trees/full' }]);
  expect(source.paramsOf('worktree/restore')).toEqual([{ name: 'old-1' }]);
});

test('a session is removed with its work discarded, and the way back is named', async () => {
  const { press, screen, source } = await open(':discard its work');
  await press('y');
  expect(source.paramsOf('session/remove')).toEqual([{ session: 'one', discard: true }]);
  expect(screen()).toContain('reeve worktrees restore old-1');
});

test('a session gets another directory', async () => {
  const { type, source } = await open(':another directory');
  await type('/api\n');
  expect(source.paramsOf('session/set-directory')).toEqual([{ session: 'one', cwd: `${CWD}/api` }]);
});

test('a new worktree can begin at a base', async () => {
  const { press, type, source } = await openDashboard([record('one')]);
  await press('a', 'up', 'up', 'right', 'down');
  await type('origin/next\n');
  expect(source.paramsOf('session/create')).toMatchObject([{ worktree: true, base: 'origin/next' }]);
});

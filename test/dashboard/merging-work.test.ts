import { expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';
import { inWorktree, landing, serveWork } from './rig/work.ts';

function open(found = landing(), fields: Partial<Session> = inWorktree('one')) {
  return openDashboard([record('one', fields)], { prepare: (source) => serveWork(source, undefined, found) });
}

test('the form has a switch for a worktree', async () => {
  const { press, source } = await open();
  await press('a', 'up', 'up', 'right', 'enter');
  expect(source.paramsOf('session/create')).toMatchObject([{ worktree: true }]);
});

test('a merge from the diff shows what would happen, and names the tree and the edited message', async () => {
  const { press, type, screen, source } = await open();
  await press('d', 'M');
  expect(screen()).toMatch(
    /Merge one into main\?.*older Reeve, which cannot land.*Commits 2 files on reeve\/one.*NOTES.md/s,
  );
  await press('e');
  await type(' again\n');
  await press('escape', 'escape', 'M', 'y');
  expect(source.paramsOf('work/merge')).toEqual([
    { session: 'one', tree: 'tree-1', into: 'main', message: 'Make the login test pass again' },
  ]);
  expect(screen()).toContain('Merged into main as abc1234.');
});

test('no prose, Enter, paste or early key merges', async () => {
  const { press, type, paste, send, wait, source } = await open();
  await type('My yak says yes\n');
  await wait();
  await press('escape');
  send('M');
  await wait(300);
  await press('y', 'enter', 'enter');
  await type('yes why y\n');
  await wait();
  await paste('y');
  expect(source.paramsOf('work/landing')).toHaveLength(1);
  expect(source.deeds()).toEqual([]);
});

test('work that changed since it was shown is shown again, with the reason', async () => {
  const { press, screen, source } = await open();
  await press('M');
  serveWork(source, undefined, { ...landing(), uncommitted: ['late.ts'] });
  source.fail('work/merge', 'The work has changed since it was shown.');
  await press('y');
  expect(screen()).toMatch(/has changed since.*late.ts/s);
});

test('work that changed since its diff was read is not merged from that diff', async () => {
  const { press, screen, source } = await open();
  await press('d');
  serveWork(source, []);
  await press('M', 'y');
  expect([screen(), source.deeds()]).toEqual([expect.stringContaining('has changed since you read'), []]);
});

test('a conflict cannot be merged, and is handed to the agent', async () => {
  const { press, screen, source } = await open(landing({ conflicts: ['src/token.ts'] }));
  await press('M', 'y');
  expect(screen()).toContain('H hands that to the agent');
  await press('H');
  expect(source.deeds()).toEqual(['work/hand-back']);
  expect(screen()).toContain('The agent is resolving the conflict');
});

test.each([
  ['main has uncommitted changes.', landing({ obstacle: 'main has uncommitted changes.' }), {}],
  ['still at work', landing(), WORKING],
  ['has all of its work already', { ...landing(), uncommitted: [] }, {}],
])('nothing is merged if %s', async (reason, found, fields) => {
  const { press, screen, source } = await open(found, { ...inWorktree('one'), ...fields });
  await press('M');
  expect(screen()).toContain(reason);
  await press('y');
  expect(source.deeds()).toEqual([]);
});

test('a worktree from a detached head asks for the target', async () => {
  const { worktree } = inWorktree('one');
  const { press, type, wait, screen, source } = await open(landing(null), {
    worktree: worktree && { ...worktree, target: null },
  });
  await press('M');
  expect(screen()).toContain('Branch to merge into');
  serveWork(source, undefined, landing({ target: 'release' }));
  await type('release\n');
  await wait();
  await press('y');
  expect(source.paramsOf('work/landing').at(-1)).toEqual({ session: 'one', into: 'release' });
  expect(source.paramsOf('work/merge')).toMatchObject([{ into: 'release' }]);
});

test('without a worktree there is no merge, and the palette commits', async () => {
  const { press, type, wait, screen } = await open(landing(null), {});
  await press('M');
  expect(screen()).toContain('It has no worktree');
  await type(':commit its\n');
  await wait();
  await press('y');
  expect(screen()).toContain('Committed 2 files as abc1234.');
});

test('removing tells the rule, and then what became of the worktree', async () => {
  const { press, wait, screen, source } = await open();
  source.handlers['session/remove'] = () => ({
    worktree: { path: '/t', branch: 'b', keptBecause: 'it is unmerged' },
  });
  await press('D');
  expect(screen()).toMatch(/worktree and branch go too/);
  await press('y');
  await wait(10_000);
  expect(screen()).toContain('Its worktree /t and its branch b are kept: it is unmerged.');
});

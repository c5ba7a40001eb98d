import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';

const FINISHED = {
  context: { used: 10_000, size: 100_000 },
  lastTurn: { purpose: 'work', status: 'completed', readOnly: false, startedAt: 0, endedAt: 1 },
  worktree: { path: '/w', branch: 'reeve/one', source: '/shop', target: 'main', setup: 'done' },
  work: {
    repository: '/shop',
    root: '/w',
    startCommit: 'a',
    edited: [],
    files: ['a.ts'],
    added: 3,
    removed: 1,
  },
};

async function hintsFor(fields, size = [80, 24]) {
  const { screen } = await openDashboard([record('one', fields)], { size });
  return screen().trimEnd().split('\n').at(-1).trim().split(/ {2,}/);
}

test('finished work is offered for landing, and work under way is not', async () => {
  expect(await hintsFor(FINISHED)).toEqual(
    expect.arrayContaining(['d diff', 'M land', 'A archive', '? help']),
  );
  const working = await hintsFor({ ...FINISHED, ...WORKING });
  expect(working).toEqual(expect.arrayContaining(['s steer', 'f follow-up', 'x interrupt']));
  expect(working).not.toContain('M land');
});

test('compacting is offered once the context fills up', async () => {
  expect(await hintsFor(FINISHED, [220, 60])).not.toContain('c compact');
  expect(await hintsFor({ context: { used: 80_000, size: 100_000 } })).toContain('c compact');
});

test('a wide window gets no longer list of keys', async () => {
  expect(await hintsFor(FINISHED, [220, 60])).toHaveLength(9);
});

test('the header tells what idle sessions have for the person', async () => {
  const asks = { lastTurn: { ...FINISHED.lastTurn, endsInQuestion: true } };
  const { screen } = await openDashboard([
    record('one', asks),
    record('two', { unread: true }),
    record('three'),
  ]);
  expect(screen()).toContain('3 idle (1 question, 1 unread)');
});

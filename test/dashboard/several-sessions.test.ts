import { expect, test } from 'vitest';
import { Problem } from '../../src/model/problem.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { message, record, WORKING } from './rig/samples.ts';

/** Marks the first `count` rows, and leaves the cursor on the one after them. */
async function withMarks(records: ReturnType<typeof record>[], count: number, options = {}) {
  const dashboard = await openDashboard(records, options);
  for (let row = 0; row < count; row += 1) await dashboard.press('space', 'j');
  return dashboard;
}

test.each([
  ['X', 'Stop', 'session/stop', {}],
  ['D', 'Remove', 'session/remove', {}],
  ['c', 'Compact', 'session/compact', {}],
  ['A', 'Archive', 'session/archive', {}],
  ['x', 'Interrupt', 'session/interrupt', WORKING],
  ['R', 'Resume', 'session/resume', { state: 'stopped' }],
  ['t', 'Retry', 'session/retry', { state: 'failed' }],
] as const)(
  '%s asks once for all marked sessions, and then the marks are gone',
  async (key, verb, method, state) => {
    const records = ['one', 'two', 'three'].map((name) => record(name, state));
    const { source, press, screen } = await withMarks(records, 2);
    expect(screen()).toContain(`${key} ${verb.toLowerCase()} 2`);
    await press(key, key);
    expect(screen()).toMatch(new RegExp(`${verb} 2 sessions\\?.*one, two: `, 's'));
    expect(source.deeds()).toEqual([]);
    await press('y');
    expect(source.paramsOf(method)).toMatchObject([{ session: 'one' }, { session: 'two' }]);
    await press('D');
    expect(screen()).toContain('Remove three?');
  },
);

test('the question says what each would lose, and the answer what was kept or failed', async () => {
  const held = [message('one', 'later', { delivery: 'held' })];
  const { source, press, screen } = await withMarks(
    [record('one', {}, held), record('two'), record('three')],
    3,
  );
  source.handlers['session/remove'] = ({ session }) => {
    if (session === 'two') throw new Problem('failed', 'Its agent does not answer.');
    return session === 'one' ? {} : { worktree: { path: '/t', branch: 'b', keptBecause: 'it is unmerged' } };
  };
  await press('D');
  expect(screen()).toMatch(/one: .*1 undelivered message.*two, three: /s);
  await press('y');
  expect(screen()).toMatch(/Removed one, three\. two: Its agent does not answer\. three: .*unmerged/s);
});

test('those to which it does not apply are named, and left alone', async () => {
  const { source, press, screen } = await withMarks([record('one', WORKING), record('two')], 2);
  await press('A');
  expect(screen()).toMatch(/Archive 1 session\?.*Left out: one is still at work/s);
  await press('y');
  expect(screen()).toMatch(/Archived two\..*Left out: one/s);
  expect(source.paramsOf('session/archive')).toEqual([{ session: 'two', archived: true }]);
});

test.each(['s', 'r', 'F', 'shift+tab'])('%s, which is for one session, says so', async (key) => {
  const { source, press, screen } = await withMarks([record('one'), record('two')], 1);
  await press(key);
  expect(screen()).toContain('That is for one session');
  expect(source.deeds()).toEqual([]);
});

test('cancelling keeps the marks, and in the transcript a key is for that session', async () => {
  const { press, screen } = await withMarks([record('one'), record('two'), record('three')], 2);
  await press('X', 'escape', 'X');
  expect(screen()).toContain('Stop 2 sessions?');
  await press('escape', 'enter', 'X');
  expect(screen()).toContain('Stop three?');
});

test('nothing is removed whose name does not fit the window', async () => {
  const records = Array.from({ length: 12 }, (_, index) => record(`${'long-'.repeat(7)}${index}`));
  const { source, press, screen } = await withMarks(records, 12, { size: [45, 12] });
  await press('D', 'y');
  expect(screen()).toContain('Nothing was done');
  expect(source.deeds()).toEqual([]);
});

test('what holds for several sessions is said of each', async () => {
  const { press, screen } = await withMarks([record('one'), record('two')], 2);
  await press('D');
  expect(screen()).toContain('one, two: Each stops');
});

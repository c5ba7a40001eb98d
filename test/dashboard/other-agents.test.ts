import { expect, test } from 'vitest';
import type { ReviewRounds } from '../../src/model/review-rounds.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { goal } from './rig/goals.ts';
import { asking, command, record, WORKING } from './rig/samples.ts';

test('children stand under their parent, which moves up with the one that asks', async () => {
  const asker = asking('index', command('a'));
  const { press, screen } = await openDashboard([
    record('other', WORKING),
    record('lead'),
    record('page', { ...WORKING, parent: 'lead' }),
    { ...asker, session: { ...asker.session, parent: 'lead' } },
  ]);
  expect(screen()).toMatch(/○ lead.*└ ◆ index.*└ ● page.*● other/s);
  await press('tab');
  expect(screen()).toContain('from index (child of lead)');
});

test('a new session may delegate, and one that exists only once that is confirmed', async () => {
  const { press, type, wait, source, screen } = await openDashboard([record('one')]);
  await type(':delegate\n');
  await type('4\n');
  await wait();
  expect(screen()).toMatch(/Allow more in one\?.*delegation, 4 at a time/s);
  await press('y');
  expect(source.paramsOf('session/set')).toEqual([{ session: 'one', settings: { delegate: 4 } }]);
  await press('a', 'up', 'up', 'up', 'right', 'right', 'enter');
  expect(source.paramsOf('session/create')).toMatchObject([{ settings: { delegate: 2 } }]);
});

test('rounds of review are begun from the palette, and followed in the pane', async () => {
  const { type, wait, source, screen } = await openDashboard([record('one')]);
  await type(':review by another\n');
  await type('fix\n');
  const wishes = { agent: 'codex', fix: true };
  expect(source.paramsOf('review/start')).toEqual([{ session: 'one', wishes }]);
  const reviewRounds: ReviewRounds = {
    id: 'r',
    wishes,
    round: 2,
    phase: 'reviewing',
    outcome: null,
    findings: [],
    reason: null,
    endedAt: null,
  };
  source.change({ type: 'session-changed', session: 'one', fields: { state: 'working', reviewRounds } });
  await wait();
  expect(screen()).toContain('codex reviews its work, round 2 of 3');
});

test('an exhausted goal is extended from the list and from its view', async () => {
  const { press, source, screen } = await openDashboard(
    [record('one', { goal: goal({ state: 'exhausted' }), activityCause: 'goal' })],
    { prepare: ({ handlers }) => Object.assign(handlers, { 'goal/archive': () => [] }) },
  );
  expect(screen()).toContain('+ extends the goal');
  await press('+', 'y', 'o', '+', 'y');
  expect(source.paramsOf('goal/extend')).toEqual([{ session: 'one' }, { session: 'one' }]);
});

test('a session that a fallback has taken over says so', async () => {
  const fallbacks = [{ from: 'claude', to: 'codex', at: 0, resetsAt: null }];
  const { screen } = await openDashboard([record('one', { fallbacks })]);
  expect(screen()).toContain("took over at claude's usage limit");
});

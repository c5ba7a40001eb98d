import { expect, test } from 'vitest';
import { dayOf } from '../../src/model/spending.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { record } from './rig/samples.ts';

const tokens = { input: 47_000, output: 1000 };
const turn = { tokens: { input: 3000, output: 100 }, startedAt: START, context: null };

test.each([
  [dayOf(START), 3.12, '$3.12 today'],
  [dayOf(START), null, '48k tokens today'],
  ['2001-01-01', 3.12, undefined],
])('for %s and a cost of %s, the header shows %s', async (day, costUsd, shown) => {
  const { screen } = await openDashboard([record('one')], {
    prepare: (source) => source.change({ type: 'today', today: { day, tokens, costUsd } }),
  });
  expect(/\S+( tokens)? today/.exec(screen())?.[0]).toBe(shown);
});

test('the pane gives the session’s and the last turn’s spending', async () => {
  const spent = { tokens, costUsd: 0.42, turnSpent: { ...turn, costUsd: 0.001 } };
  const { screen } = await openDashboard([record('one', spent)]);
  expect(screen()).toContain('48k tokens, $0.42 · last turn 3.1k, <$0.01');
});

test('u lists turns and days, stays current, and invents no cost', async () => {
  const one = record('one', { tokens, turnSpent: { ...turn, costUsd: null } });
  const { source, press, wait, screen } = await openDashboard([one], { size: [40, 12] });
  const days = [{ day: '2030-01-30', tokens, costUsd: null }];
  source.handlers['usage/read'] = () => ({ days: [...days], turns: [{ ...turn, costUsd: null }] });
  expect(screen()).not.toContain('$');
  await press('u');
  expect(screen()).toMatch(/:\d\d +3k +100 +–/);
  await press('tab');
  const today = { day: '2030-01-31', tokens, costUsd: null };
  days.push(today);
  source.change({ type: 'today', today });
  await wait();
  expect(screen()).toMatch(/in all +94k +2k +–\n 2030-01-31 .*\n 2030-01-30/);
});

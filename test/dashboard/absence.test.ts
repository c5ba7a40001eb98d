import { expect, test } from 'vitest';
import type { Result } from '../../src/api/methods.ts';
import { NOTHING_SPENT } from '../../src/model/spending.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { record } from './rig/samples.ts';

const MINUTE = 60_000;
const QUIET = {
  since: START - 25 * MINUTE,
  finished: [],
  failed: [],
  waiting: 0,
  decidedByGrants: 0,
  spent: NOTHING_SPENT,
};
const BUSY = {
  ...QUIET,
  finished: ['one'],
  decidedByGrants: 3,
  spent: { tokens: { input: 900, output: 100 }, costUsd: 0.42 },
};

function open(read: () => Result<'away/read'> | Promise<Result<'away/read'>>) {
  return openDashboard([record('one')], {
    prepare({ handlers }) {
      handlers['away/read'] = read;
    },
  });
}

test('what an unattended session was denied is told, with the way to the ledger', async () => {
  const { screen } = await open(() => ({ ...BUSY, decidedByGrants: 0, deniedUnasked: 2 }));
  expect(screen()).toContain('one replied · 2 denied unasked · $0.42 spent · L ledger');
});

test('on opening, a line tells what happened meanwhile, and takes no key but Esc', async () => {
  const { press, screen } = await open(() => BUSY);
  expect(screen()).toContain('Away 25m: one replied · 3 decided by grants · $0.42 spent · L ledger');
  await press('s', 'h', 'i');
  expect(screen()).toContain('› hi');
  await press('escape', 'escape');
  expect(screen()).not.toContain('Away');
});

test.each([
  ['nothing happened', QUIET],
  ['the person was gone for a moment', { ...BUSY, since: START - MINUTE }],
])('there is no summary if %s', async (_, report) => {
  const { screen } = await open(() => report);
  expect(screen()).not.toContain('Away');
});

test('an idle screen calls nothing, and the focus coming back brings the summary', async () => {
  const { source, wait, focus, screen } = await open(() => null);
  const before = source.calls.length;
  source.handlers['away/read'] = () => ({ ...BUSY, since: START });
  await wait(10 * MINUTE);
  expect(source.calls.length).toBe(before);
  focus(true);
  await wait();
  expect(screen()).toContain('Away 10m');
  expect(source.calls.slice(before).map(({ method }) => method)).toEqual([
    'away/read',
    'report/read',
    'away/seen',
  ]);
});

test('looking is marked once a minute at most, and on leaving', async () => {
  const { source, press } = await open(() => null);
  await press(...'j'.repeat(70));
  expect(source.paramsOf('away/seen')).toHaveLength(2);
  await press('q');
  expect(source.paramsOf('away/seen')).toHaveLength(3);
});

test('nothing is marked before the report has come', async () => {
  const { source, press } = await open(() => new Promise(() => {}));
  await press('j', 'q');
  expect(source.paramsOf('away/seen')).toEqual([]);
});

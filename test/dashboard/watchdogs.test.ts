import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { record, WORKING } from './rig/samples.ts';

const FAILED = { state: 'failed', failure: 'The model is overloaded.' } as const;

test('a stalled session says so in words, and for how long', async () => {
  const { screen, wait } = await openDashboard([
    record('one', { ...WORKING, watch: { stalledSince: START - 600_000 } }),
  ]);
  expect(screen()).toMatch(/stalled 10m.*Stalled: nothing heard for 10m · x interrupts/s);
  await wait(120_000);
  expect(screen()).toMatch(/stalled 12m.*nothing heard for 12m/s);
});

test.each([
  [
    { resetsAt: START + 60_000, resumes: true },
    /limit, resumes .*\d:\d\d.*until .*\d:\d\d · Reeve resumes then/s,
  ],
  [{ resetsAt: START + 60_000, resumes: false }, /limit, resets .*Reeve does not resume by itself/s],
  [{ resetsAt: null, resumes: false }, /usage limit.*no time given/s],
])('the usage limit %j says when it ends, and what happens then', async (limit, shown) => {
  expect((await openDashboard([record('one', { ...FAILED, watch: { limit } })])).screen()).toMatch(shown);
});

test('a failed session is retried by a key that stands alone', async () => {
  const { press, type, wait, source } = await openDashboard([record('one', FAILED), record('two')]);
  await type('the end');
  await wait();
  await press('j', 't');
  expect(source.deeds()).toEqual([]);
  await press('k', 't');
  expect(source.paramsOf('session/retry')).toEqual([{ session: 'one' }]);
});

test('browser recovery is switched, and given its page, from the palette', async () => {
  const { type, source } = await openDashboard([record('one')]);
  await type(':browser recovery\n');
  await type('off\n');
  await type(':browser recovery\n');
  await type('http://localhost:3000/cart playwright.* screenshot\n');
  expect(source.paramsOf('session/set').map(({ settings }) => settings.browser)).toEqual([
    { enabled: false },
    { enabled: true, page: 'http://localhost:3000/cart', tools: ['playwright.*'], capture: 'screenshot' },
  ]);
});

import { expect, test, vi } from 'vitest';
import { formatClock } from '../../src/model/format.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { record, WORKING } from './rig/samples.ts';

const SERVER = { id: 'b1', kind: 'command', text: 'npm run dev' } as const;
const WAKE_UP = { id: 'w1', kind: 'wake-up', text: 'Check the deploy', at: START + 17 * 60_000 } as const;
const WAKES = `wakes ${formatClock(WAKE_UP.at, START)}`;

test('background commands and wake-ups stand on the row and in the pane', async () => {
  const { screen } = await openDashboard([
    record('one', { activity: 'Done', background: [WAKE_UP, SERVER] }),
    record('two', { ...WORKING, background: [SERVER] }),
  ]);
  expect(screen()).toContain(`${WAKES}, 1 in background`);
  expect(screen()).toContain('&1');
  expect(screen()).toContain('& running  npm run dev');
});

test('the key that interrupts stops the only task, after naming it', async () => {
  const { press, screen, source } = await openDashboard([record('one', { background: [WAKE_UP] })]);
  expect(screen()).toContain(`& ${WAKES}  Check the deploy`);
  await press('x');
  expect(screen()).toContain('It calls off a wake-up (Check the deploy)');
  expect(source.deeds()).toEqual([]);
  await press('y');
  expect(source.paramsOf('session/stop-background')).toEqual([{ session: 'one', task: 'w1' }]);
});

test('of several tasks one is picked, or all, and Enter alone stops none', async () => {
  const { press, source } = await openDashboard([record('one', { background: [WAKE_UP, SERVER] })]);
  await press('x', 'down', 'enter');
  expect(source.deeds()).toEqual([]);
  await press('y');
  expect(source.paramsOf('session/stop-background')).toEqual([{ session: 'one', task: 'b1' }]);
  await press('x', 'up', 'enter', 'y');
  expect(source.paramsOf('session/interrupt')).toEqual([{ session: 'one' }]);
});

test("opening the vendor's interface first says what that ends", async () => {
  const openInterface = vi.fn(async () => {});
  const { press, screen } = await openDashboard([record('one', { background: [SERVER] })], {
    outside: { openInterface },
  });
  await press('O');
  expect(screen()).toContain('which ends `npm run dev`');
  expect(openInterface).not.toHaveBeenCalled();
  await press('y');
  expect(openInterface).toHaveBeenCalledWith('one');
});

test('the heading says who is billed and which variables were lost, and the header tells of overage', async () => {
  const billing = { payer: 'API key in ANTHROPIC_API_KEY' };
  const { screen, source, wait } = await openDashboard([
    record('one', { billing, lostVariables: ['DATABASE_URL'] }),
  ]);
  source.change({
    type: 'rate-limit',
    rateLimit: { agent: 'claude', usedPercent: 100, resetsAt: null, isOverage: true },
  });
  await wait();
  expect(screen()).toMatch(
    /claude in paid overage.*Lost its variables DATABASE_URL.*billed to API key in ANTHROPIC_API_KEY/s,
  );
});

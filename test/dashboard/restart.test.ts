import { expect, test, vi } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { CAPABILITIES, record, WORKING } from './rig/samples.ts';

const OLDER = { status: 'connected', age: 'older' };
const mortal = record('slow', { ...WORKING, capabilities: { ...CAPABILITIES, survivesCrash: false } });

async function openWaiting(options = {}) {
  let refuse = (_: Error) => {};
  const outside = {
    restartSupervisor: vi.fn(
      () =>
        new Promise((_, reject) => {
          refuse = reject;
        }),
    ),
    callOffRestart: vi.fn(() => refuse(new Error('aborted'))),
  };
  const dashboard = await openDashboard([mortal], {
    outside,
    prepare: (source) => source.reach(OLDER),
    ...options,
  });
  return { ...dashboard, outside };
}

test('a restart says for whom it waits, and the same key calls it off', async () => {
  const { press, screen, outside } = await openWaiting();
  await press('U');
  expect(outside.restartSupervisor).toHaveBeenCalledExactlyOnceWith(false);
  expect(screen()).toContain('The restart waits for slow (at work). U calls it off.');
  await press('U');
  expect(screen()).toContain('The restart is called off.');
  expect(screen()).toContain('The supervisor is older than this dashboard.');
});

test('the palette restarts without waiting', async () => {
  const { press, type, outside } = await openWaiting();
  await press('U', ':');
  await type('restart now');
  await press('enter');
  expect(outside.restartSupervisor).toHaveBeenLastCalledWith(true);
});

test('a key that the person has bound to something else stays theirs', async () => {
  const keys = { 'supervisor.start': ['f5'], 'usage.open': ['U'] };
  const { screen } = await openWaiting({ keys });
  expect(screen()).toContain('F5 replaces it');
});

test('work that a stop has paused is named, and one key takes it up', async () => {
  const paused = record('cart', { pausedWork: { goesOn: false, messages: [] } });
  const { press, screen, source } = await openDashboard([paused, record('other')]);
  source.handlers['session/resume-all'] = () => [{ id: 'cart', name: 'cart', work: 'its goal' }];
  expect(screen()).toContain('Paused when the supervisor stopped: cart. U resumes that work.');
  await press('U');
  expect(screen()).toContain('Resumed cart.');
});

test('work that goes on by itself is not called paused', async () => {
  const { screen } = await openDashboard([record('cart', { pausedWork: { goesOn: true, messages: [] } })]);
  expect(screen()).toContain('cart');
  expect(screen()).not.toContain('Paused when');
});

test("a host's paused work is named with the command that takes it up", async () => {
  const paused = record('box:cart', { pausedWork: { goesOn: false, messages: [] } });
  const { screen } = await openDashboard([paused], { prepare: (source) => source.host('box', {}) });
  expect(screen()).toContain('stopped: box:cart. `reeve resume --all --host box`');
});

test("a newer supervisor, and a host's older one, are named with the next step", async () => {
  const newer = await openDashboard([mortal], {
    prepare: (source) => source.reach({ ...OLDER, age: 'newer' }),
  });
  expect(newer.screen()).toContain('The supervisor is newer than this dashboard.');
  const far = await openDashboard([mortal], { prepare: (source) => source.host('box', { reach: OLDER }) });
  expect(far.screen()).toContain('`reeve daemon restart --host box`');
});

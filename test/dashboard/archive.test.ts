import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, record, WORKING } from './rig/samples.ts';

test('A archives at once, and the notice names the key that undoes it', async () => {
  const { source, press, screen } = await openDashboard([record('one'), record('two')]);
  await press('A');
  expect(screen()).toContain('Archived one. Ctrl+_ undoes that.');
  await press('ctrl+_');
  expect(screen()).toContain('Brought back one.');
  expect(source.paramsOf('session/archive')).toEqual([
    { session: 'one', archived: true },
    { session: 'one', archived: false },
  ]);
});

test.each([
  ['one is still at work', record('one', WORKING)],
  ['one runs a command of yours', record('one', { untold: [{ item: 'c', isRunning: true }] })],
  ['one waits for your answer', asking('one', command('a'))],
  [
    'one has work in the background',
    record('one', { background: [{ id: 'b', kind: 'command', text: 'make' }] }),
  ],
])('nothing is archived while %s', async (reason, busy) => {
  const { source, press, screen } = await openDashboard([busy]);
  await press('A');
  expect(screen()).toContain(reason);
  expect(source.deeds()).toEqual([]);
});

test('prose archives nothing, and a held key one session', async () => {
  const { source, type, wait, hold } = await openDashboard([record('one'), record('two')]);
  await type('A test. And then\n');
  await wait();
  expect(source.deeds()).toEqual([]);
  await hold('A');
  expect(source.deeds()).toEqual(['session/archive']);
});

test('an A for a request that has just gone archives nothing', async () => {
  const { source, press, send, wait } = await openDashboard([record('one'), asking('two', command('a'))]);
  await press('tab');
  source.change({ type: 'request-closed', session: 'two', id: 'a' });
  await wait(500);
  send('A');
  await wait();
  expect(source.deeds()).toEqual([]);
});

test('a watching pane archives nothing', async () => {
  const { source, press } = await openDashboard([record('one')], {
    purpose: { type: 'watch', session: null },
  });
  await press('A');
  expect(source.deeds()).toEqual([]);
});

test('the header counts no archived session', async () => {
  const { screen } = await openDashboard([record('one'), record('two', { state: 'failed', archived: true })]);
  expect(screen().split('\n')[0]).toContain('1 idle');
  expect(screen().split('\n')[0]).not.toMatch(/failed|stale/);
});

test('a slow undoing does not take the pane from the session that is being written to', async () => {
  const { source, press, wait, screen } = await openDashboard([record('one'), record('two')]);
  await press('A');
  let answer = (_: object) => {};
  source.handlers['session/archive'] = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  await press('ctrl+_', 's');
  answer({});
  await wait();
  expect(screen()).toMatch(/▸. two.*Message to two/s);
});

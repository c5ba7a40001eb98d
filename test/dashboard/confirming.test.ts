import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, record } from './rig/samples.ts';

test.each(['Dy', 'Dyes', 'cycle', 'Xy y'])('%j, typed at the list, confirms nothing', async (text) => {
  const { source, type, wait } = await openDashboard([record('one')]);
  await type(text, 140);
  await wait();
  expect(source.deeds()).toEqual([]);
});

test('a word that starts with y does not confirm', async () => {
  const { source, press, type, wait } = await openDashboard([record('one')]);
  await press('D');
  await type('you should');
  await wait();
  expect(source.deeds()).toEqual([]);
});

test('a y for a request that has come in since does not remove the session', async () => {
  const { source, press, wait, screen } = await openDashboard([record('one')]);
  await press('D');
  source.change({ type: 'session-added', record: asking('two', command('a')) });
  await wait();
  expect(screen()).toContain('Cancelled: a new request came in.');
  await press('y');
  expect(source.deeds()).toEqual([]);
});

test('a request that was there before neither cancels the question nor gets its y', async () => {
  const { source, press } = await openDashboard([asking('one', command('a'))]);
  await press('X', 'y');
  expect(source.deeds()).toEqual(['session/stop']);
});

test('a question that was left standing lapses', async () => {
  const { source, press, wait } = await openDashboard([record('one')]);
  await press('D');
  await wait(60_000);
  await press('y');
  expect(source.deeds()).toEqual([]);
});

test('an A for a question that a request has just cancelled archives nothing', async () => {
  const { source, press, type, wait, screen } = await openDashboard([record('one')]);
  await type(':access\nfull\n');
  await wait();
  expect(screen()).toContain('Allow more in one?');
  source.change({ type: 'session-added', record: asking('two', command('a')) });
  await wait(300);
  await press('A');
  expect(source.deeds()).toEqual([]);
});

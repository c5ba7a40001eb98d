/** An ordinary `codex` in the person's terminal, which uses Codex's background server. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openReeve } from '../rig/dashboard.ts';
import { inTerminal, startCodexServer } from '../rig/outside.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';
import { skipWelcome, submit } from './codex-rig.ts';

const OFFER = 'T watch your own codex';

test('one key shows an ordinary `codex`, another keeps it going there, and the choice lasts and is undone', async () => {
  const world = await createWorld({
    tidy: [[{ say: 'Half of it.' }]],
    'mine first': [[{ say: 'Yours done.' }]],
  });
  skipWelcome(world);
  const control = join(world.env.CODEX_HOME, 'app-server-control');
  mkdirSync(control, { mode: 0o700 });
  await startCodexServer(world, join(control, 'app-server-control.sock'));
  const terminal = inTerminal(world, 'codex', []);
  await terminal.waitFor(/gpt-6.3-astra/i);
  await submit(terminal, 'tidy');
  await terminal.waitFor('Half of it.');
  const goal = async () => (await world.record('tidy')).session.goal;

  const authors = async () =>
    (await world.items('tidy')).filter(({ kind }) => kind === 'message').map(({ from }) => from ?? 'person');

  const dashboard = openReeve([], { env: world.env, cwd: world.project });
  await dashboard.waitFor(OFFER);
  expect(await world.run('ls')).toEqual([]);
  // Once each: a second `T` would end the watching, and a second `>` set another goal.
  await dashboard.pressAlone('T');
  await dashboard.waitFor('Half of it.');

  world.improvise = () => [{ say: 'All tidy.\nGOAL: done' }];
  await dashboard.pressAlone('>');
  await terminal.waitFor('All tidy.');
  await dashboard.waitFor('Goal reported done: tidy');

  await world.run('daemon', 'restart');
  expect(await world.run('server')).toEqual([{ agent: 'codex', watched: true, found: true }]);
  const next = await world.run('goal', 'auto', 'tidy', '--check', 'ls tidied', '--budget-turns', '1');
  expect(next).toMatchObject({ objective: 'tidy' });
  await expect.poll(goal).toMatchObject({ state: 'exhausted', results: [{ passed: false }] });
  expect((await goal()).results[0].evidence).toContain('No such file');
  expect(await authors()).toEqual(['person', 'goal', 'goal']);

  // What the person has queued with Tab takes the last turn, ahead of the goal's own message.
  const goalsTurn = gate();
  const sorting = vi.fn(() => [{ until: goalsTurn.until }, { say: 'Sorted.' }]);
  world.improvise = sorting;
  await world.run('goal', 'extend', 'tidy', '--budget-turns', '2');
  await expect.poll(() => sorting).toHaveBeenCalled();
  await terminal.waitFor(/esc to interrupt/i);
  await submit(terminal, 'mine first', '\t');
  await terminal.waitFor(/queued/i);
  goalsTurn.open();
  await terminal.waitFor('Yours done.');
  await expect.poll(goal).toMatchObject({ state: 'exhausted', turns: 3 });
  expect((await authors()).slice(3)).toEqual(['goal', 'person']);

  world.configure('[watchdogs]\nturn_limit = "2s"');
  world.improvise = () => [FOREVER];
  await world.run('goal', 'extend', 'tidy', '--budget-turns', '1');
  await expect
    .poll(async () => (await world.record('tidy')).session)
    .toMatchObject({ turn: null, failure: expect.stringContaining('reached its limit of 2s') });
  world.configure('');

  const endless = vi.fn(() => [{ say: 'Endless work. ' }, FOREVER]);
  world.improvise = endless;
  await world.run('goal', 'extend', 'tidy', '--budget-turns', '5');
  await expect.poll(() => endless).toHaveBeenCalled();
  await terminal.waitFor(/esc to interrupt/i);
  terminal.write('\x1b');
  await expect.poll(goal).toMatchObject({ state: 'paused', reason: 'The turn was interrupted.' });

  expect(await world.run('server', 'ignore')).toEqual([{ agent: 'codex', watched: false, found: true }]);
  await expect.poll(async () => (await world.record('tidy')).session.link).not.toBe('open');
  expect(dashboard.screen()).not.toContain(OFFER);
});

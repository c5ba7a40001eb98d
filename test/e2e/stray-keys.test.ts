import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld, FOREVER, gate, type World } from '../rig/world.ts';

const { enter, tab, escape: esc } = KEYS;
/** Long enough for a key that counts to have taken effect. */
const EFFECT_MS = TIMING.typingMs + 100;

const asks = (...commands: string[]): Scene => commands.map((run) => [{ run, because: 'why' }]);
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;
const asksLater = (until: Promise<unknown>): Scene => [[{ until }, { run: 'touch made', because: 'why' }]];

async function expectUndecided(world: World): Promise<void> {
  await sleep(EFFECT_MS);
  expect(await world.record('a')).toMatchObject({ requests: [{}], session: { turn: { phase: 'running' } } });
}

test('a request that appears during a pause in typing takes neither the focus nor the next key', async () => {
  const pause = gate();
  const world = await createWorld({ work: asksLater(pause.until) });
  await world.start('a', 'work');
  const dashboard = await openDashboard(world);
  dashboard.write('str');
  await dashboard.waitFor(' › tr');
  pause.open();
  await dashboard.waitFor('$ touch made');

  await dashboard.pressAlone('y');
  await sleep(EFFECT_MS);
  await dashboard.type(' again');
  await dashboard.waitFor(' › try again');
  await expectUndecided(world);
});

test('outside the bar y and n mean nothing; inside it Enter, Esc, a paste and a word decide nothing', async () => {
  const world = await createWorld({ work: asks('touch made') });
  await world.start('a', 'work');
  const dashboard = await openDashboard(world);
  await dashboard.waitFor('$ touch made');

  dashboard.write('y');
  await dashboard.waitFor('Ignored y');
  await dashboard.pressAlone('n');
  await dashboard.waitFor('Ignored n');

  dashboard.write(tab);
  await dashboard.pressAlone(pasted('y'));
  await dashboard.waitFor('Ignored the paste');
  await dashboard.pressAlone('yes');
  await dashboard.waitFor(/Ignored (?!the paste)/);
  await dashboard.pressAlone('ok y');
  await sleep(TIMING.proseMs);
  dashboard.write(enter);
  await dashboard.pressAlone(`${esc}${esc}`);
  await dashboard.waitFor('Tab to answer');
  await expectUndecided(world);
});

test('prose in the list, typed or pasted, interrupts, reviews, stops and removes nothing', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  await world.start('busy', 'work');
  await world.start('idle', 'hello');
  await world.run('wait', 'idle');
  const dashboard = await openDashboard(world);

  await dashboard.select('idle');
  await dashboard.pressAlone('really! XX DD cc\r');
  await dashboard.waitFor('Ignored typing');
  await sleep(TIMING.proseMs);
  await dashboard.select('busy');
  await dashboard.pressAlone(pasted('x'));
  await dashboard.waitFor('Ignored the paste');
  await dashboard.pressAlone('xml box');
  await dashboard.waitFor('Ignored typing');

  await sleep(EFFECT_MS);
  expect(await world.run('ls')).toMatchObject([{ state: 'working' }, { state: 'idle' }]);
  expect(world.calls).toHaveLength(2);
});

test('a decision key counts only once its request has reached the screen', async () => {
  const asking = gate();
  const world = await createWorld({ work: asksLater(asking.until) });
  await world.start('a', 'work');
  const dashboard = await openDashboard(world);
  await dashboard.waitFor('› work');
  const resume = dashboard.stall();
  asking.open();
  await world.untilRequest('a');

  await dashboard.pressAlone(tab);
  await dashboard.pressAlone('y');
  await expectUndecided(world);
  resume();
  await dashboard.waitFor('Ignored y: this has only just appeared.');
  await dashboard.pressUntil('y', () => world.file('made') !== null);
});

test('a key for a request that has been answered elsewhere does not decide the next one', async () => {
  const world = await createWorld({ work: asks('touch first', 'touch second') });
  await world.start('a', 'work');
  const first = await world.untilRequest('a');
  const dashboard = await openDashboard(world);
  await dashboard.waitFor('$ touch first');
  dashboard.write(tab);
  await dashboard.waitFor('y approve');

  const resume = dashboard.stall();
  await world.run('deny', first.id);
  await expect.poll(() => world.run('inbox')).toMatchObject([{ command: 'touch second' }]);
  await dashboard.pressAlone('y');
  await expectUndecided(world);
  resume();
  await dashboard.waitFor('$ touch second');
  expect([world.file('first'), world.file('second')]).toEqual([null, null]);
});

test('a held y answers at most one of three requests, at any repeat delay and rate', async () => {
  const keyboards = [
    { delayMs: 250, perSecond: 30 },
    { delayMs: 500, perSecond: 10 },
    { delayMs: 660, perSecond: 25 },
  ];
  const names = ['a', 'b', 'c'];
  // Identical commands would be one request.
  const scenes = names.map((name) => [`work ${name}`, asks(...Array(4).fill(`true ${name}`))]);
  const world = await createWorld(Object.fromEntries(scenes));
  for (const name of names) await world.start(name, `work ${name}`);
  const dashboard = await openDashboard(world);
  const answered = () => world.calls.length - 3;

  for (const { delayMs, perSecond } of keyboards) {
    await dashboard.waitFor('of 3');
    dashboard.write(tab);
    const before = answered();
    await dashboard.pressAlone('y');
    await sleep(delayMs);
    await dashboard.type('y'.repeat(perSecond * 1.2), 1000 / perSecond);
    await sleep(EFFECT_MS);
    await expect.poll(() => world.run('inbox')).toHaveLength(3);
    expect(answered() - before, `after ${delayMs} ms, ${perSecond} a second`).toBeLessThanOrEqual(1);
  }
  expect(answered()).toBeGreaterThan(0);
});

test('a clipped command says so, and is approved only once its last line has been reached', async () => {
  const command = `${Array.from({ length: 59 }, (_, index) => `: line ${index + 1}\n`).join('')}touch TAIL`;
  const world = await createWorld({ work: asks(command) });
  await world.start('a', 'work');
  await world.untilRequest('a');
  const dashboard = await openDashboard(world, { columns: 40, rows: 12 });
  dashboard.write(tab);
  await dashboard.waitFor(/↓ \d+ more lines/);
  expect(dashboard.screen()).not.toContain('TAIL');

  await dashboard.pressUntil('y', () => dashboard.screen().includes('Read to the end first'));
  await expectUndecided(world);
  dashboard.write('G');
  await dashboard.waitFor('touch TAIL');
  await dashboard.pressUntil('y', () => world.file('TAIL') !== null);
});

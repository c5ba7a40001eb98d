import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld, FOREVER } from '../rig/world.ts';

test('every encoding of Shift+Enter makes a new line, and tmux is asked for modified keys', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world, { env: { TERM: 'tmux-256color' } });
  expect(dashboard.output()).toContain('\x1b[>4;2m');

  dashboard.write('s');
  for (const newLine of ['\x1b[13;2u', '\x1b[27;2;13~', '\x1b\r', '\n']) {
    dashboard.write(`a${newLine}b`);
    await dashboard.waitFor(/^ › a\n {3}b$/m);
    dashboard.write(KEYS.ctrlC);
    await dashboard.waitUntilGone(/^ › a$/m);
  }
  expect(Object.keys(await world.deliveries('a'))).toEqual(['hello']);

  dashboard.write(KEYS.ctrlC);
  await dashboard.exited;
  expect(dashboard.output()).toContain('\x1b[>4;0m');
});

test('a sequence that latency has split costs no draft, and its tail is no shortcut', async () => {
  const world = await createWorld({ work: [[{ run: 'touch made', because: 'why' }, FOREVER]] });
  await world.start('a', 'work');
  await world.untilRequest('a');
  const dashboard = await openDashboard(world);
  dashboard.write('sdraft');

  for (const tail of ['[106;5u', '[A']) {
    await dashboard.waitFor(/^ › draft$/m);
    dashboard.write('\x1b');
    await sleep(50);
    dashboard.write(tail);
    // On a busy machine the gap may grow until ESC counts as Esc. Either way, this is back in the composer.
    await sleep(200);
    dashboard.write(`${KEYS.escape}${KEYS.escape}`);
    await dashboard.waitUntilGone(/^ › draft$/m);
    dashboard.write('s');
  }

  await dashboard.waitFor(/^ › draft$/m);
  expect(dashboard.screen()).not.toMatch(/106|\[A|Ignored/);
  expect(await world.record('a')).toMatchObject({ requests: [{}], session: { turn: { phase: 'running' } } });
});

test("the terminal's own cursor stands where composed text will go", async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world);
  dashboard.write('s');
  dashboard.write('한글');
  await dashboard.waitFor(' › 한글');
  dashboard.write('\x1b[D');

  const y = dashboard.screen().split('\n').indexOf(' › 한글');
  await expect.poll(dashboard.cursor).toEqual({ x: ' › '.length + 2, y });
  expect(dashboard.screen()).toContain(' › 한글');
});

test('keys that arrive in one chunk all count', async () => {
  const world = await createWorld();
  for (const name of ['one', 'two', 'three', 'four']) await world.run('new', '--name', name);
  await world.untilState('four', 'idle');
  const dashboard = await openDashboard(world);
  const [, , , last] = Array.from(dashboard.screen().matchAll(/^.○ (\w+)/gm), ([, name]) => name);

  dashboard.write(`gjjjsin one chunk${KEYS.enter}`);
  await expect.poll(() => world.deliveries(last)).toEqual({ 'in one chunk': 'delivered' });
});

test('a terminal with kitty keys is never left unable to type, even if Reeve cannot tidy up', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world);
  dashboard.write('\x1b[?5us');
  await dashboard.waitFor('Message to a');
  dashboard.write('\x1b[27u');
  await dashboard.waitUntilGone('Message to a');

  process.kill(dashboard.pid, 'SIGKILL');
  await dashboard.exited;
  expect(dashboard.output().match(/\[[<=>]\d*u/g)).toEqual(['[>5u']);
});

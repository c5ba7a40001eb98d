import { expect, onTestFinished, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { REEVE } from '../rig/places.ts';
import { openPty } from '../rig/pty.ts';
import { createWorld, FOREVER } from '../rig/world.ts';
import { expectRestored } from '../terminal/restored.ts';

async function createBusyWorld() {
  const world = await createWorld({ work: [[FOREVER]] });
  await world.start('a', 'work');
  await world.untilState('a', 'working');
  return world;
}

test('leaving, even at once, and a signal both restore the terminal, and the agent goes on', async () => {
  const world = await createBusyWorld();
  for (const way of ['q', KEYS.ctrlC, 'SIGTERM', 'SIGINT', 'SIGHUP']) {
    const dashboard = await openDashboard(world);
    if (way.startsWith('SIG')) process.kill(dashboard.pid, way);
    else dashboard.write(way);
    await dashboard.exited;
    expectRestored(dashboard);
  }
  expect(await world.run('ls')).toMatchObject([{ state: 'working' }]);
});

test('the shell and the editor each get an ordinary terminal, and the dashboard returns with its draft', async () => {
  const world = await createBusyWorld();
  const editor = `sh -c 'printf "more? "; read more; printf " %s" "$more" >> "$0"'`;
  const env = { ...world.env, PS1: 'shell$ ', EDITOR: editor };
  const shell = openPty('bash', ['--norc', '--noediting'], { env, cwd: world.project });
  onTestFinished(() => shell.close());
  shell.write(`'${process.execPath}' '${REEVE}'\r`);
  await shell.waitFor('1 working');
  shell.write('sdraft');
  await shell.waitFor(' › draft');

  shell.write('\x1a');
  await shell.waitFor(/Stopped.*\nshell\$/);
  expectRestored(shell);
  shell.write('fg\r');
  await shell.waitFor(' › draft');

  shell.write('\x07');
  await shell.waitFor('more?');
  expectRestored(shell);
  shell.write('edited\r');
  await shell.waitFor(' › draft edited');
  expect(shell.emulator.buffer.active.type).toBe('alternate');
});

test('what is written in the editor is printed if a signal ends the dashboard meanwhile', async () => {
  const world = await createBusyWorld();
  const editor = `sh -c 'kill -TERM "$REEVE_PID"; printf "more? "; read more; printf " %s" "$more" >> "$0"'`;
  const start = `REEVE_PID=$$ exec '${process.execPath}' '${REEVE}'`;
  const reeve = openPty('sh', ['-c', start], { env: { ...world.env, EDITOR: editor }, cwd: world.project });
  onTestFinished(() => reeve.close());
  await reeve.waitFor('1 working');
  reeve.write('sdraft\x07');
  await reeve.waitFor('more?');
  // The title is put back when the dashboard ends.
  await expect.poll(() => reeve.output()).toContain('\x1b[23;0t');
  reeve.write('text\r');
  await reeve.exited;
  expect(reeve.screen()).toContain('draft text');
});

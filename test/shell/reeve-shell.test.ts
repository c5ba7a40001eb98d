import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { quoted } from '../../src/system/command-line.ts';
import { createFleet, testWithSshd } from '../hosts/rig.ts';
import { KEYS, openDashboard, openReeve } from '../rig/dashboard.ts';
import { REEVE } from '../rig/places.ts';
import { openPty } from '../rig/pty.ts';
import { createWorld, type World } from '../rig/world.ts';

const hasTmux = !execaSync('tmux', ['-V'], { reject: false }).failed;
const testWithTmux = test.skipIf(!hasTmux && !process.env.CI);
const ODD_NAME = `#{pid} #(echo no) $(echo no) 'a" b;`;

/** A session whose diff has one file, and an editor that notes its arguments and adds a line to it. */
async function withWork(world: World) {
  await world.git('init');
  await world.git('commit', '--allow-empty', '--message', 'Start');
  await world.start('one', 'Hello', '--agent', 'codex');
  await world.run('wait', 'one');
  const file = join(world.project, "+it's -odd");
  writeFileSync(file, 'first\n');
  const editor = join(world.root, 'vim');
  writeFileSync(editor, '#!/bin/sh\necho "opened at $1" >> "$2"\n', { mode: 0o755 });
  return { file, editor };
}

async function editFromDiff(reeve: Awaited<ReturnType<typeof openDashboard>>, file: string) {
  await reeve.pressUntil('d', () => reeve.screen().includes('first'));
  await reeve.pressUntil('e', () => readFileSync(file, 'utf8').includes('opened'));
  await reeve.waitFor('opened at +1');
}

async function dashboardInTmux(world: World) {
  const env = { ...world.env, SHELL: '/bin/sh', LANG: 'C.UTF-8', TERM: 'xterm-256color' };
  const server = ['-S', join(world.root, 'tmux.sock'), '-f', '/dev/null'];
  const tmux = async (...args: string[]) => (await execa('tmux', [...server, ...args])).stdout;
  const options = { env, cwd: world.project, columns: 160, rows: 50 };
  const client = openPty('tmux', [...server, 'new-session', process.execPath, REEVE], options);
  onTestFinished(async () => {
    await tmux('kill-server');
    await client.close();
  });
  await client.waitFor('▸');
  const panes = async () => (await tmux('list-panes')).split('\n').length;
  client.write('$');
  await expect.poll(panes).toBe(2);
  return { client, panes };
}

test("reeve shell runs the person's command in the session's directory, and passes its exit code on", async () => {
  const world = await createWorld();
  const cwd = join(world.root, ODD_NAME);
  mkdirSync(cwd);
  const env = { SECRET: 'of the session' };
  await world.reeve(['new', '--name', 'one', '--agent', 'codex', '--cwd', cwd], { env });
  const shell = (args: string[], options = {}) => world.reeve(['shell', 'one', ...args], options);

  const script = 'pwd; echo "[$SECRET$REEVE_AGENT$REEVE_PROCESS]" "$@"; exit 7';
  expect(await shell(['--', 'sh', '-c', script, 'sh', '--json', '$HOME'])).toMatchObject({
    stdout: `${cwd}\n[] --json $HOME`,
    exitCode: 7,
  });
  expect(await shell([], { input: 'pwd; kill $$' })).toMatchObject({ stdout: cwd, exitCode: 143 });
  expect(await shell(['--', 'ls | wc'])).toMatchObject({
    stderr: expect.stringContaining('sh -c'),
    exitCode: 127,
  });
  expect(await shell(['--', 'pwd'], { env: { REEVE_AGENT: '1' } })).toMatchObject({
    stdout: '',
    exitCode: 1,
  });
  expect((await world.reeve(['completion', 'bash', '--', 'shell', 'o'])).stdout).toBe('one');

  const { id: session } = (await world.record('one')).session;
  await world.call('shell/run', {
    session,
    command: `${quoted(process.execPath, REEVE)} shell one -- echo mine`,
  });
  await expect
    .poll(async () => (await world.items('one')).at(-1))
    .toMatchObject({ output: 'mine\n', exitCode: 0 });

  const open = openReeve(['shell', 'one'], { env: { ...world.env, SHELL: '/bin/sh' }, cwd: world.project });
  open.write('echo in-$((6 * 7))\r');
  await open.waitFor('in-42');
  rmdirSync(cwd);
  expect((await shell([])).stderr).toContain('is gone');
  await world.run('rm', 'one');
  await world.run('daemon', 'stop');
  open.write('exit 5\r');
  expect(await open.exited).toBe(5);
});

test('the dashboard runs a command, and gives its place to the shell and to the editor', async () => {
  const world = await createWorld();
  const { file, editor } = await withWork(world);
  const reeve = await openDashboard(world, { env: { SHELL: '/bin/sh', EDITOR: editor } });
  await reeve.pressUntil('$', () => reeve.screen().includes('goes back to Reeve'));
  reeve.write('echo "in $PWD"\r');
  await reeve.waitFor(`in ${world.project}`);
  reeve.write('exit 1\r');
  await reeve.waitFor('▸');

  // What is typed while the supervisor is slow to name the directory waits for the shell.
  const { pid } = await world.run('daemon', 'status');
  process.kill(pid, 'SIGSTOP');
  try {
    await reeve.pressUntil('$', () => reeve.emulator.buffer.active.type === 'normal');
    await reeve.pressUntil(' ', () => reeve.cursor().x > 0);
    reeve.write('echo ahead-$((6 * 7))\r');
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await reeve.waitFor('ahead-42');
  reeve.write('exit\r');
  await reeve.waitFor('▸');

  await reeve.pressUntil('s', () => reeve.screen().includes('Message to'));
  reeve.write(`!echo out-$((6 * 7)); sleep 600${KEYS.enter}`);
  await reeve.waitFor('out-42');
  reeve.write(KEYS.escape);
  await reeve.pressUntil('x', () => reeve.screen().includes('interrupted'));
  await editFromDiff(reeve, file);
});

testWithTmux('in tmux, $ opens a pane in the directory, whatever that is called', async () => {
  const world = await createWorld();
  const cwd = join(world.root, ODD_NAME);
  mkdirSync(cwd);
  await world.run('new', '--name', 'one', '--agent', 'codex', '--cwd', cwd);
  const { client, panes } = await dashboardInTmux(world);
  client.write('echo "in $PWD"\r');
  await client.waitFor(`in ${cwd}`);
  client.write('exit\r');
  await expect.poll(panes).toBe(1);
});

testWithSshd("a host's session has its shell, its commands and its editor there", async () => {
  const { laptop, hosts } = await createFleet(['ash']);
  const { ash } = hosts;
  const { file, editor } = await withWork(ash);
  const command = ['--', 'sh', '-c', 'pwd; cat; echo "$0"; exit 7', ODD_NAME];
  expect(await laptop.reeve(['shell', 'ash:one', ...command], { input: 'piped\n' })).toMatchObject({
    stdout: `${ash.project}\npiped\n${ODD_NAME}`,
    exitCode: 7,
  });
  expect((await laptop.reeve(['shell', 'one', '--host', 'ash', '--', 'pwd'])).stdout).toBe(ash.project);

  const reeve = await openDashboard(laptop, { env: { EDITOR: editor } });
  await reeve.pressUntil('s', () => reeve.screen().includes('Message to'));
  reeve.write(`!echo "in $PWD"${KEYS.enter}`);
  await reeve.waitFor(`in ${ash.project}`);
  reeve.write(KEYS.escape);
  await editFromDiff(reeve, file);

  if (!hasTmux && !process.env.CI) return;
  const { client } = await dashboardInTmux(laptop);
  client.write('echo "over ssh in $PWD"\r');
  await client.waitFor(`over ssh in ${ash.project}`);
});

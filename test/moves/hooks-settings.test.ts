/** `reeve hooks`, and the command that it installs when no sound supervisor is there. */
import { once } from 'node:events';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

const QUIET = { exitCode: 0, stdout: '', stderr: '' };
const OWN = {
  model: 'opus',
  hooks: { Stop: [{ matcher: '', hooks: [{ type: 'command', command: 'say done' }] }], PostToolUse: [] },
  permissions: { allow: ['Bash(ls *)'] },
};

async function setUp() {
  const world = await createWorld();
  const file = join(world.env.CLAUDE_CONFIG_DIR, 'settings.json');
  return { world, file, read: () => readFileSync(file, 'utf8') };
}

/** Installs for a home with an odd name, and runs the hook as Claude Code would. */
async function installedHook() {
  const { world, read } = await setUp();
  world.env.REEVE_HOME = join(world.root, `it's $(x) "y"`);
  await world.run('hooks', 'install');
  const { command } = JSON.parse(read()).hooks.PermissionRequest[0].hooks[0];
  const paths = resolvePaths(world.env);
  const run = (env = {}, line: string = command) =>
    execa('/bin/sh', ['-c', line], {
      env: { CLAUDE_CODE_ENTRYPOINT: 'cli', ...env },
      extendEnv: false,
      reject: false,
      input: '{}',
    });
  async function listen(attend: (socket: Socket) => void) {
    mkdirSync(paths.sockets, { recursive: true });
    const server = createServer((socket) => socket.once('data', () => attend(socket)));
    await once(server.listen(paths.socket), 'listening');
    onTestFinished(() => void server.close());
  }
  return { world, command, paths, run, listen };
}

test('install and remove keep the other settings, the link, the mode and the indentation', async () => {
  const { world, file, read } = await setUp();
  const target = join(world.project, 'dotfile.json');
  const before = JSON.stringify(OWN, null, '\t');
  writeFileSync(target, before);
  chmodSync(target, 0o640);
  symlinkSync(target, file);
  expect(await world.run('hooks')).toEqual({ agent: 'claude', file, state: 'absent' });

  await world.run('hooks', 'install');
  const installed = read();
  expect(JSON.parse(installed)).toMatchObject({ ...OWN, hooks: { Stop: [OWN.hooks.Stop[0], {}] } });
  await world.run('hooks', 'install');
  expect(read()).toBe(installed);
  expect((await world.run('hooks')).state).toBe('installed');

  const env = { REEVE_HOME: join(world.root, 'other') };
  expect((await world.reeve(['hooks'], { env })).stdout).toContain('for another Reeve');
  await world.reeve(['hooks', 'install'], { env });
  expect(JSON.parse(read()).hooks.Stop).toHaveLength(2);

  await world.run('hooks', 'remove');
  await world.run('hooks', 'remove');
  expect(read()).toBe(before);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(readdirSync(world.project)).toEqual(['dotfile.json']);
  expect((await world.run('daemon', 'status')).running).toBe(false);
});

test('settings that cannot be understood are refused and left alone', async () => {
  const { world, file, read } = await setUp();
  for (const [text, cause] of [
    ['{"model": ', 'is not valid JSON'],
    ['[]', 'does not hold a JSON object'],
    ['{"hooks": {"Stop": 1}}', 'has "hooks" that are not a list'],
  ]) {
    writeFileSync(file, text);
    const refusal = { exitCode: 1, stderr: expect.stringContaining(`${file} ${cause}`) };
    expect(await world.reeve(['hooks', 'install'])).toMatchObject(refusal);
    expect(read()).toBe(text);
  }
});

test('a profile gets them in its own account; other agents, other words and agents as callers are refused', async () => {
  const { world } = await setUp();
  world.configure('[profiles.work]\nagent = "claude"\nhome = "~/work"\n');
  const file = join(world.root, 'work', 'settings.json');
  expect(await world.run('hooks', 'install', '--agent', 'work')).toEqual({
    agent: 'work',
    file,
    state: 'installed',
  });
  expect((await world.reeve(['hooks', 'install', '--agent', 'codex'])).exitCode).toBe(2);
  expect((await world.reeve(['hooks', 'add'])).exitCode).toBe(2);
  expect((await world.reeve(['hooks', 'install'], { env: { REEVE_AGENT: '1' } })).failed).toBe(true);
  expect((await world.run('hooks')).state).toBe('absent');
});

test('the hook is quiet with no supervisor, with nonsense for input, and once Reeve is gone', async () => {
  const { world, command, run } = await installedHook();
  expect(await run()).toMatchObject(QUIET);
  expect((await world.run('daemon', 'status')).running).toBe(false);
  await world.run('daemon', 'start');
  expect(await run()).toMatchObject(QUIET);
  expect(await world.run('ls')).toEqual([]);
  expect(await run({}, command.replaceAll(ROOT, `${world.project}/`))).toMatchObject(QUIET);
});

test('the hook prints a whole answer only, gives up on silence, and keeps still under Reeve’s own agents and `claude -p`', async () => {
  const { run, listen } = await installedHook();
  let attend: (socket: Socket) => unknown = (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\n\ndone {"a":1}\n');
  await listen((socket) => attend(socket));
  expect(await run()).toMatchObject({ ...QUIET, stdout: '{"a":1}' });
  expect(await run({ REEVE_AGENT: '1' })).toMatchObject(QUIET);
  expect(await run({ CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).toMatchObject(QUIET);

  attend = (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\ndone {"a":');
  expect(await run()).toMatchObject(QUIET);
  attend = (socket) => socket.end('HTTP/1.1 426 Upgrade Required\r\n\r\n');
  expect(await run()).toMatchObject(QUIET);
  attend = () => {};
  expect(await run()).toMatchObject(QUIET);
});

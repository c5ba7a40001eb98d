import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { useFakeCodex } from '../rig/fake-agent.ts';
import { PINNED_AGENTS } from '../rig/pinned-agents.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

test('ten clients that race start exactly one supervisor', async () => {
  const world = await createWorld();
  const statuses = await Promise.all(Array.from({ length: 10 }, () => world.run('daemon', 'start')));
  expect(new Set(statuses.map(({ pid }) => pid)).size).toBe(1);
  await expect.poll(world.processes).toMatchObject([{ pid: statuses[0].pid }]);
  expect((await world.run('daemon', 'logs')).lines).toHaveLength(1);
});

test('stopping leaves no process, even with a request open and a command running', async () => {
  const world = await createWorld({
    ask: [[{ run: 'true', because: 'why' }]],
    work: [[{ run: 'sleep 604' }]],
  });
  await world.start('a', 'ask');
  await world.start('b', 'work');
  await world.untilRequest('a');
  await expect.poll(world.processes).toContainEqual(expect.objectContaining({ command: 'sleep 604 ' }));

  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
  expect(await world.run('daemon', 'status')).toEqual({ running: false, pid: null, version: null });
  expect(await world.run('ls')).toMatchObject([{ state: 'idle' }, { state: 'idle' }]);
});

test('stopping ends the agents that a killed supervisor left behind', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  await world.killSupervisor();
  expect(world.processes()).not.toEqual([]);
  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
});

test('children that ignore SIGTERM do not pile up, and no other process is signalled', async () => {
  const world = await createWorld();
  useFakeCodex(world);
  const bystander = spawn('sleep', ['600']);
  onTestFinished(() => void bystander.kill());
  const stubborn = () => world.processes().filter(({ command }) => command.includes('# stubborn'));

  await world.start('a', 'stubborn child');
  for (let round = 0; round < 3; round += 1) {
    await world.run('wait', 'a');
    await expect.poll(stubborn).toHaveLength(1);
    await world.killAgents();
    await expect.poll(() => world.record('a')).toMatchObject({ session: { link: 'closed' } });
    await world.run('send', 'a', 'stubborn child');
  }
  const reusedPid = {
    key: 'old',
    pid: bystander.pid,
    startTime: 'earlier',
    mark: 'gone',
    log: '',
    logOffset: 0,
  };
  writeFileSync(join(resolvePaths(world.env).processes, 'old.json'), JSON.stringify(reusedPid));

  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test('its files are for the owner alone, and hold no token', async () => {
  const world = await createWorld({ work: [[{ run: 'echo $FROM_CLIENT > seen' }]] });
  await world.run('daemon', 'start');
  world.env.FROM_CLIENT = 'made-up-secret';
  await world.start('a', 'work');
  await world.run('wait', 'a');
  expect(world.file('seen')).toBe('made-up-secret\n');
  expect(statSync(join(world.project, 'seen')).mode & 0o777).toBe(0o666 & ~process.umask());

  const { state, socket, store } = resolvePaths(world.env);
  expect([state, socket, store].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  const files = readdirSync(state, { recursive: true })
    .map((name) => join(state, name))
    .filter((path) => statSync(path).isFile());
  expect(files.filter((path) => readFileSync(path, 'latin1').includes('made-up'))).toEqual([]);
});

test('a long home with spaces, colons and accents works, as does a PATH with odd entries', async () => {
  const world = await createWorld();
  world.env.REEVE_HOME = join(world.root, `é: a ${'long '.repeat(25)}home`);
  const odd = join(world.root, 'my bin');
  mkdirSync(join(world.root, 'decoy', 'codex'), { recursive: true });
  mkdirSync(odd);
  symlinkSync(join(PINNED_AGENTS, 'codex'), join(odd, 'codex'));
  writeFileSync(join(world.project, 'codex'), '#!/bin/sh\ntouch planted', { mode: 0o755 });
  world.env.PATH = ['', '.', '/nowhere', join(world.root, 'decoy'), odd, SYSTEM_PATH].join(delimiter);

  await world.start('a', 'hello');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['hello']);
  expect(world.file('planted')).toBeNull();
});

test('without REEVE_HOME it keeps its state in the XDG folder', () => {
  expect(resolvePaths({ HOME: '/home/a' }).store).toBe('/home/a/.local/state/reeve/reeve.db');
  expect(resolvePaths({ HOME: '/home/a', XDG_STATE_HOME: '/s', XDG_RUNTIME_DIR: '/run' }).socket).toBe(
    '/s/reeve/run/supervisor.sock',
  );
  expect(resolvePaths({ HOME: '/home/a', XDG_STATE_HOME: 'relative' }).state).toBe(
    '/home/a/.local/state/reeve',
  );
  expect(resolvePaths({ HOME: '/home/a', REEVE_HOME: '~/r' }).state).toBe('/home/a/r/state');
});

test('a home that cannot be made gets one sentence', async () => {
  const world = await createWorld();
  writeFileSync(join(world.root, 'a-file'), '');
  const { exitCode, stderr } = await world.reeve(['ls'], { env: { REEVE_HOME: join(world.root, 'a-file') } });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^reeve: Cannot use .* Set REEVE_HOME to a directory that you can write\.$/);
});

test('a store from a newer Reeve is refused and left as it is', async () => {
  const world = await createWorld();
  const paths = resolvePaths(world.env);
  createDirectories(paths);
  const database = new Libsql(paths.store);
  database.exec('PRAGMA user_version = 999');
  database.close();
  const before = readFileSync(paths.store);
  expect((await world.reeve(['ls'])).stderr).toContain('was written by a newer Reeve');
  expect(readFileSync(paths.store)).toEqual(before);
});

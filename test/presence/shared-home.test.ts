import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';
import { supervisorPid, suspend } from './rig.ts';

const HOLD = `globalThis.lock = new (require('libsql'))(process.argv[1]);
lock.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
process.send('held');
setInterval(() => {}, 1000);`;

/** What this machine sees of another's supervisor: a lock that is held, a note, a dead socket and records. */
async function sharedHome(host: string | null) {
  const world = await createWorld();
  const paths = resolvePaths(world.env);
  createDirectories(paths);
  const holder = execa(process.execPath, ['-e', HOLD, paths.lock], {
    cwd: ROOT,
    ipc: true,
    serialization: 'json',
    reject: false,
  });
  const end = async () => {
    holder.kill();
    await holder;
  };
  onTestFinished(end);
  await holder.getOneMessage();
  // Its pid is in use here too.
  if (host) writeFileSync(paths.holder, `${host}\n${process.pid}\nanother-boot:1\n`);
  writeFileSync(paths.socket, '');
  writeFileSync(join(paths.processes, 'codex.json'), '{}');
  return { world, paths, end };
}

test('a home that another machine has is refused by name, and nothing of it is touched', async () => {
  const { world, paths } = await sharedHome('attic');
  const files = () => [
    readdirSync(paths.processes),
    readdirSync(paths.sockets),
    readFileSync(paths.holder, 'utf8'),
  ];
  const before = files();
  for (const command of ['ls', 'doctor', 'daemon status', 'daemon stop']) {
    const { exitCode, stdout, stderr } = await world.reeve(command.split(' '));
    expect(stdout + stderr).toContain(`A supervisor on the machine attic is using ${paths.state}.`);
    expect(stdout + stderr).toMatch(/`reeve daemon stop` there, or set REEVE_HOME/);
    expect(stdout + stderr).not.toContain('kill');
    expect(exitCode).toBe(1);
  }
  expect(files()).toEqual(before);
  expect(existsSync(paths.store)).toBe(false);
});

test.each([
  ['has the same name', hostname(), `on the machine ${hostname()}`],
  ['runs Reeve 0.1, which leaves no note', null, 'on another machine'],
])('so it is if the other machine %s', async (_, host, words) => {
  const { world } = await sharedHome(host);
  expect((await world.reeve(['ls'])).stderr).toContain(words);
});

test('the note of a supervisor that has ended blocks nothing', async () => {
  const { world, paths, end } = await sharedHome('attic');
  await end();
  const pid = await supervisorPid(world);
  expect(readFileSync(paths.holder, 'utf8')).toContain(`${hostname()}\n${pid}\n`);
  await world.run('daemon', 'stop');
  expect(existsSync(paths.holder)).toBe(false);
});

test('a machine that has changed its name still knows its own supervisor', async () => {
  const world = await createWorld();
  const { holder } = resolvePaths(world.env);
  const pid = await supervisorPid(world);
  writeFileSync(holder, readFileSync(holder, 'utf8').replace(/.*/, 'former-name'));
  const goOn = await suspend(pid);
  expect((await world.reeve(['ls'])).stderr).toContain(`kill -CONT ${pid}`);
  goOn();
  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
});

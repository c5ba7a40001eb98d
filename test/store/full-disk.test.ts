/** Reeve's state on a small file system of its own, which only a mount namespace of this test can see. */
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { REEVE } from '../rig/places.ts';
import { storeOfFormat } from '../rig/stored.ts';
import { createWorld, gate, type World } from '../rig/world.ts';

const canMount = spawnSync('unshare', ['--mount', 'mount', '-t', 'tmpfs', 'tmpfs', '/tmp']).status === 0;

async function onSmallDisk(world: World) {
  const { state, store } = resolvePaths(world.env);
  mkdirSync(state, { recursive: true });
  const script = 'mount -t tmpfs -o size=4m tmpfs "$0" && echo && exec cat';
  const holder = execa('unshare', ['--mount', 'sh', '-c', script, state], { reject: false });
  await once(holder.stdout, 'data');
  const inside = (...command: string[]) =>
    execa('nsenter', [`--target=${holder.pid}`, '--mount', `--wd=${world.project}`, ...command], {
      env: world.env,
      extendEnv: false,
      reject: false,
      input: '',
    });
  const reeve = (...args: string[]) => inside(process.execPath, REEVE, ...args);
  onTestFinished(async () => {
    await reeve('daemon', 'stop');
    holder.stdin.end();
    await holder;
  });
  const seen = (path: string) => join(`/proc/${holder.pid}/root`, path);
  const filler = seen(join(state, 'filler'));
  return {
    store,
    inside,
    reeve,
    bytes: () => readFileSync(seen(store), 'base64'),
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(5 * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    leave: (bytes: number) => truncateSync(filler, statSync(filler).size - bytes),
    seen,
  };
}

test.runIf(canMount)('on a full disk nothing is done unrecorded, and all goes on with room', async () => {
  const reply = gate();
  const world = await createWorld({ work: [[reply, { run: 'touch made', because: 'why' }]] });
  const { reeve, fill, free } = await onSmallDisk(world);
  const refusal = { exitCode: 1, stderr: expect.stringMatching(/Cannot write to the store .* free space/) };

  fill();
  expect(await reeve('new', 'never')).toMatchObject(refusal);
  free();
  expect(await reeve('new', 'work', '--name', 'a')).toMatchObject({ exitCode: 0 });
  await world.untilModelHears('work');

  // An empty write-ahead log has no room of its own left.
  await reeve('reclaim');
  fill();
  reply.open();
  await expect.poll(async () => (await reeve('ls')).stdout).toContain('Cannot write to the store');
  expect(await reeve('send', 'a', 'unrecorded')).toMatchObject(refusal);
  free();
  expect(await reeve('wait', 'a')).toMatchObject({ exitCode: 3 });
  const [request] = JSON.parse((await reeve('inbox', '--json')).stdout);

  await reeve('reclaim');
  fill();
  expect(await reeve('approve', request.id)).toMatchObject(refusal);
  expect(world.file('made')).toBeNull();
  free();
  expect(await reeve('approve', request.id)).toMatchObject({ exitCode: 0 });
  expect(await reeve('wait', 'a')).toMatchObject({ exitCode: 0 });
  expect([world.file('made'), world.heard()]).toEqual(['', ['work']]);
  expect(JSON.parse((await reeve('ledger', '--json')).stdout)).toMatchObject([{ decision: 'approved' }]);

  await reeve('reclaim');
  fill();
  expect(await reeve('daemon', 'stop')).toMatchObject({ exitCode: 0 });
  expect(world.processes()).toEqual([]);
  free();
  expect((await reeve('show', 'a')).stdout).toContain('touch made');
});

test.runIf(canMount)('a read-only store or file system is refused, and stays as it is', async () => {
  const world = await createWorld();
  const { store, inside, reeve, bytes } = await onSmallDisk(world);
  await reeve('pause');
  await reeve('daemon', 'stop');
  const before = bytes();

  await inside('mount', '--bind', '-o', 'ro', store, store);
  expect((await reeve('new', 'hello')).stderr).toMatch(/Cannot write to the store .* It is read-only/);
  await inside('umount', store);
  await inside('mount', '-o', 'remount,ro,bind', resolvePaths(world.env).state);
  expect((await reeve('new', 'hello')).stderr).toMatch(/Cannot use .*read-only file system/);
  expect([bytes(), world.calls]).toEqual([before, []]);
});

test.runIf(canMount)(
  'without room for a copy, a store keeps its format, and no part of a copy stays',
  async () => {
    const world = await createWorld();
    const { store, reeve, bytes, fill, free, leave, seen } = await onSmallDisk(world);
    const copies = () =>
      readdirSync(seen(resolvePaths(world.env).state)).filter((name) => name.includes('format'));
    const before = storeOfFormat(3);
    writeFileSync(seen(store), before, { mode: 0o600 });
    fill();
    leave(before.length / 2);

    expect(await reeve('ls')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(
        /^reeve: Cannot copy the store to .*format-3 .*no space left.* free space/,
      ),
    });
    expect([bytes(), copies()]).toEqual([before.toString('base64'), []]);
    free();
    expect(await reeve('ls')).toMatchObject({ exitCode: 0 });
    expect(copies()).toEqual(['reeve.db.format-3']);
  },
);

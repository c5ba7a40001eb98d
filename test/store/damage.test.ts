import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';
import { alter } from '../rig/stored.ts';
import { createWorld } from '../rig/world.ts';

const PAGE = 4096;

function spoilPageOf(path: string, table: string): void {
  const [{ rootpage: page }] = alter(path, `SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`);
  writeFileSync(path, readFileSync(path).fill(0xa5, (page - 1) * PAGE, page * PAGE));
}

/** An empty write-ahead log is as good as none. */
const bytesOf = (path: string) =>
  [path, `${path}-wal`].map((file) => (existsSync(file) ? readFileSync(file).toString('base64') : ''));

async function soundStore() {
  const puppet = await startPuppet({}, { text: 'hello' });
  await puppet.emit(STARTED, COMPLETED);
  await puppet.call('session/stop');
  puppet.store().close();
  return readFileSync(join(puppet.cwd, 'store.db'));
}

test.each<[string, (path: string) => unknown, string]>([
  ['cut to nothing', (path) => truncateSync(path), 'is damaged (the file is empty)'],
  ['cut short', (path) => truncateSync(path, 10 * PAGE + 100), 'is damaged'],
  ['zeroed', (path) => writeFileSync(path, readFileSync(path).fill(0)), 'is not a database'],
  ['garbage', (path) => writeFileSync(path, randomBytes(50_000)), 'is not a database'],
  ['damaged in one page', (path) => spoilPageOf(path, 'ledger'), 'is damaged'],
  ['from a newer Reeve', (path) => alter(path, 'PRAGMA user_version = 999'), 'written by a newer Reeve'],
  ['of another program', (path) => alter(path, 'PRAGMA user_version = 0'), 'another program'],
  [
    'gone without its write-ahead log',
    (path) => [alter(path, 'DELETE FROM messages'), rmSync(path)],
    '-wal file is still there',
  ],
])('a store that is %s is refused, and stays as it is', async (_, spoil, cause) => {
  const world = await createWorld();
  const paths = resolvePaths(world.env);
  createDirectories(paths);
  writeFileSync(paths.store, await soundStore());
  spoil(paths.store);
  const before = bytesOf(paths.store);

  const { exitCode, stderr } = await world.reeve(['new', 'hello']);
  expect(stderr).toContain(`reeve: The store ${paths.store} `);
  expect(stderr).toContain(cause);
  expect(exitCode).toBe(1);
  await expect.poll(world.processes).toEqual([]);
  expect(bytesOf(paths.store)).toEqual(before);
  expect(world.calls).toEqual([]);
});

test.each<[string, (path: string) => unknown]>([
  ['overwritten', (path) => writeFileSync(path, randomBytes(50_000))],
  ['moved away', (path) => renameSync(path, `${path}.old`)],
])('a store that is %s while in use gets no more writes, and the agent no message', async (_, spoil) => {
  const world = await createWorld();
  const { store } = resolvePaths(world.env);
  await world.start('a', 'hello');
  await world.run('wait', 'a');
  spoil(store);
  const before = bytesOf(store);
  // Without its store, the supervisor ends. It is the next one that refuses.
  if (!existsSync(store)) await expect.poll(world.processes).toEqual([]);

  expect((await world.reeve(['send', 'a', 'unrecorded'])).stderr).toContain('is damaged');
  expect((await world.reeve(['reclaim'])).stderr).toContain('is damaged');
  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
  expect(world.heard()).toEqual(['hello']);
  expect(bytesOf(store)).toEqual(before);
});

test('a page that goes bad while in use ends all writing once it is met', async () => {
  const puppet = await startPuppet();
  const path = join(puppet.cwd, 'store.db');
  await puppet.handle('store/reclaim', { dryRun: false });
  spoilPageOf(path, 'drafts');
  // Makes SQLite drop the pages that it has cached.
  alter(path, "INSERT INTO marks VALUES ('other', '1')");
  const before = bytesOf(path);

  await expect(puppet.handle('draft/list', {})).rejects.toThrow('is damaged');
  await expect(puppet.call('message/send', { text: 'x', mode: 'steer' })).rejects.toThrow('is damaged');
  expect(puppet.received).toEqual([]);
  expect(bytesOf(path)).toEqual(before);
});

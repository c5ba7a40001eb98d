import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { openStore } from '../../src/store/store.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { REEVE, ROOT } from '../rig/places.ts';
import { alter, storeOfFormat } from '../rig/stored.ts';
import { createWorld } from '../rig/world.ts';

const LAST_CHANGES = [
  `INSERT INTO drafts VALUES ('late', '["late","Typed just before the crash"]')`,
  "INSERT INTO outcomes (rowid, request, status) VALUES (700, 'after a gap', 'done')",
];

const copiesBeside = (store: string) => readdirSync(dirname(store)).filter((name) => name.includes('format'));

/** As a supervisor of that format leaves it after `kill -9`. */
function leaveCrashedStore(path = join(temporaryDirectory(), 'reeve.db')): string {
  writeFileSync(path, storeOfFormat(3), { mode: 0o600 });
  alter(path, 'PRAGMA journal_mode = WAL', ...LAST_CHANGES);
  expect(readFileSync(path, 'latin1')).not.toContain('Typed just before the crash');
  return path;
}

function contentsOf(path: string) {
  const sqlite = new Libsql(path);
  onTestFinished(() => void sqlite.close());
  const all = (sql: string) => sqlite.prepare(sql).all([]);
  const tables = all(
    "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' ORDER BY name",
  );
  return {
    format: all('PRAGMA user_version'),
    verdict: all('PRAGMA integrity_check'),
    rows: tables.map(({ name }) => all(`SELECT rowid AS place, * FROM ${name}`)),
    found: all("SELECT rowid FROM item_search WHERE item_search MATCH 'grüße'"),
  };
}

test('after an upgrade, the steps in the docs bring back the store of format 3, whole', async () => {
  const world = await createWorld();
  const paths = resolvePaths(world.env);
  createDirectories(paths);
  leaveCrashedStore(paths.store);
  await world.run('rm', 'talk');
  const copy = `${paths.store}.format-3`;
  expect(copiesBeside(paths.store)).toEqual(['reeve.db.format-3']);
  expect(statSync(copy).mode & 0o777).toBe(0o600);
  expect((await world.reeve(['daemon', 'logs'])).stdout).toContain(copy);

  const docs = readFileSync(join(ROOT, 'docs', 'limits.md'), 'utf8');
  const [, steps] = /## Going back.*?```sh\n(.*?)```/s.exec(docs);
  await execa('sh', ['-ec', `reeve() { '${process.execPath}' '${REEVE}' "$@"; }\n${steps}`], {
    cwd: paths.state,
    env: world.env,
    extendEnv: false,
  });
  const contents = contentsOf(paths.store);
  expect(contents).toEqual(contentsOf(leaveCrashedStore()));
  expect(contents).toMatchObject({ format: [{ user_version: 3 }], verdict: [{ integrity_check: 'ok' }] });
  expect(statSync(paths.store).mode & 0o777).toBe(0o600);
});

test('a store is copied once, and a new one never', () => {
  const path = leaveCrashedStore();
  const logged: string[] = [];
  const open = (store: string) => openStore(store, (line) => logged.push(line)).close();
  open(path);
  const { ino } = statSync(`${path}.format-3`);
  open(path);
  expect([copiesBeside(path), statSync(`${path}.format-3`).ino]).toEqual([['reeve.db.format-3'], ino]);

  const fresh = join(temporaryDirectory(), 'reeve.db');
  open(fresh);
  open(fresh);
  expect([copiesBeside(fresh), logged.length]).toEqual([[], 1]);
});

test('a second upgrade replaces the copy of the first, and what a crash left of one', () => {
  const path = leaveCrashedStore();
  writeFileSync(`${path}.format-3`, storeOfFormat(3));
  writeFileSync(`${path}.format-3.new`, 'half a copy');
  copyFileSync(`${path}-wal`, `${path}.format-3.new-wal`);
  openStore(path).close();
  expect(copiesBeside(path)).toEqual(['reeve.db.format-3']);
  expect(contentsOf(`${path}.format-3`)).toEqual(contentsOf(leaveCrashedStore()));
});

test('copying leaves the store locked against another program that would take its log away', () => {
  const path = leaveCrashedStore();
  const store = openStore(path);
  onTestFinished(store.close);
  expect(() => alter(path, 'PRAGMA busy_timeout = 0', 'PRAGMA journal_mode = DELETE')).toThrow('locked');
});

test('the refusal of a store from a newer Reeve names the copy that this one can open', () => {
  const path = leaveCrashedStore();
  openStore(path).close();
  alter(path, 'PRAGMA user_version = 999');
  writeFileSync(`${path}.format-998`, '');
  expect(() => openStore(path)).toThrow(`Upgrade Reeve to open it. Or go back to ${path}.format-3,`);
});

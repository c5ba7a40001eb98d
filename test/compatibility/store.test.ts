/** The files in stores/ were written by released versions. They are never changed, and always open. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { BacklogRecord, TaskRecord } from '../../src/model/backlog-record.ts';
import { Grant } from '../../src/model/grant.ts';
import { PastLanding } from '../../src/model/report.ts';
import { RewindRecord } from '../../src/model/rewind-record.ts';
import { Session } from '../../src/model/session.ts';
import { TurnRecord } from '../../src/model/turn-record.ts';
import { MIGRATIONS } from '../../src/store/migrations.ts';
import { openStore } from '../../src/store/store.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { recordsIn } from '../rig/stored.ts';
import { createWorld } from '../rig/world.ts';
import { writeStore } from './store-story.ts';

const STORES = join(import.meta.dirname, 'stores');
const CURRENT = join(STORES, `format-${MIGRATIONS.length}.db.gz`);

function query(path: string, sql: string) {
  const sqlite = new Libsql(path);
  onTestFinished(() => void sqlite.close());
  return sqlite.prepare(sql).all([]);
}

const tablesOf = (path: string): string[] =>
  query(path, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'")
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('sqlite_'));
const documents = (path: string, table: string, column = 'data') =>
  query(path, `SELECT ${column} AS data FROM ${table}`).map(({ data }) => JSON.parse(data));

function unpack(fixture: string, path = join(temporaryDirectory(), 'store.db')): string {
  writeFileSync(path, gunzipSync(readFileSync(join(STORES, fixture))));
  return path;
}

test('the present format has a fixture, which `npm run fixture` writes, with a row in every table', async () => {
  const { path, directory } = await writeStore();
  const copy = join(directory, 'copy.db');
  query(path, `VACUUM INTO '${copy}'`);
  // A name of the same length leaves every page as it was.
  const bytes = readFileSync(copy, 'latin1').replaceAll(directory, '/nowhere/'.padEnd(directory.length, 'x'));
  writeFileSync(path.concat('.kept'), bytes, 'latin1');
  for (const table of tablesOf(path)) {
    const rows = query(path.concat('.kept'), `SELECT * FROM ${table}`);
    expect(rows, table).not.toEqual([]);
    expect(JSON.stringify(rows)).not.toContain(directory);
  }
  if (process.env.KEEP_FIXTURE && !existsSync(CURRENT)) {
    mkdirSync(STORES, { recursive: true });
    writeFileSync(CURRENT, gzipSync(Buffer.from(bytes, 'latin1')));
  }
  expect(existsSync(CURRENT)).toBe(true);
});

/** They last only as long as some process or trouble does, or take a forge or abilities that the puppet lacks. */
const NOT_IN_FIXTURE = {
  sessions:
    'awaitedRun background elsewhere failure heldAnswers notReady pausedWork point profile rewinding suspended',
  grants: 'goal session unreadable',
  turn_records: 'point spansRest whyNoCheckpoint',
  rewinds: 'conversation',
  tasks: 'setback',
  landings: 'pullRequest task',
};

test('the fixture of the present format has a row in every table, and a value in each lasting field', () => {
  const path = unpack(basename(CURRENT));
  expect(tablesOf(path).filter((table) => query(path, `SELECT 1 FROM ${table}`).length === 0)).toEqual([]);
  const shapes = {
    sessions: Session,
    grants: Grant,
    turn_records: TurnRecord,
    rewinds: RewindRecord,
    backlogs: BacklogRecord,
    tasks: TaskRecord,
    landings: PastLanding,
  };
  const missing = Object.entries(shapes).flatMap(([table, { shape }]) => {
    const rows = documents(path, table);
    const isStored = (key: string) => rows.some((row) => (row[key] ?? null) !== null);
    const excused = NOT_IN_FIXTURE[table]?.split(' ') ?? [];
    return Object.keys(shape).flatMap((key) =>
      isStored(key) || excused.includes(key) ? [] : `${table}.${key}`,
    );
  });
  expect(missing, 'Have store-story.ts bring them about, and renew the fixture').toEqual([]);
});

test('every row of every fixture is read back as it was written', () => {
  for (const fixture of readdirSync(STORES)) {
    const written = unpack(fixture);
    const store = openStore(unpack(fixture));
    onTestFinished(store.close);
    const records = recordsIn(store);
    const ids = records.map(({ session }) => session.id);
    const bySession = (table: string, column?: string) =>
      ids.flatMap((id) => documents(written, `${table} WHERE session = '${id}' ORDER BY rowid`, column));
    const runs = documents(written, 'runs');

    expect(records.map(({ session }) => session)).toMatchObject(documents(written, 'sessions'));
    expect(records.flatMap(({ requests }) => requests)).toMatchObject(bySession('requests'));
    expect(ids.flatMap((id) => store.records.messagesOf(id))).toMatchObject(bySession('messages'));
    expect(ids.flatMap((id) => store.items.latest(id, 100))).toMatchObject(
      bySession('items', 'coalesce(whole, preview)'),
    );
    expect(ids.flatMap((id) => store.goals.archived(id))).toMatchObject(bySession('goals'));
    expect(ids.flatMap((id) => store.spending.turnsOf(id))).toMatchObject(bySession('turns'));
    expect(ids.flatMap((id) => store.runs.turnsOf(id))).toMatchObject(bySession('run_turns'));
    if (tablesOf(written).includes('turn_records'))
      expect(ids.flatMap((id) => store.turns.of(id))).toMatchObject(bySession('turn_records'));
    if (tablesOf(written).includes('tasks')) {
      expect(store.backlogs.all()).toMatchObject(documents(written, 'backlogs'));
      for (const { id } of store.backlogs.all())
        expect(store.backlogs.tasksOf(id)).toMatchObject(
          documents(written, `tasks WHERE backlog = '${id}' ORDER BY id`),
        );
      expect(ids.flatMap((id) => store.rewinds.of(id))).toMatchObject(bySession('rewinds'));
      expect(store.landings.since(0)).toMatchObject(documents(written, 'landings'));
    }
    expect(store.spending.counter(ids[0], 'all')).toEqual(documents(written, 'counters')[0]);
    expect(store.ledger.list({ limit: 100 }).reverse()).toMatchObject(documents(written, 'ledger'));
    expect(store.grants.expiringAfter(0)).toMatchObject(
      documents(written, 'grants', "iif(data ->> 'always', data, json_set(data, '$.usesLeft', uses_left))"),
    );
    expect(runs.map(({ id }) => store.runs.byId(id))).toMatchObject(runs);
    expect([store.runs.receipt('done')]).toMatchObject(
      documents(written, "runs WHERE id = 'done'", 'receipt'),
    );
    expect(store.calls.resultOf('talk')).toEqual({ id: ids[0] });
  }
});

test('the supervisor starts on every fixture, and shows all that it holds', async () => {
  for (const fixture of readdirSync(STORES)) {
    const world = await createWorld();
    const paths = resolvePaths(world.env);
    createDirectories(paths);
    unpack(fixture, paths.store);
    const each = (list, key: string) => [...new Set(list.map((entry) => entry[key]))].sort().join(' ');

    const sessions = await world.run('ls');
    const hasWork = Number(/\d+/.exec(fixture)) >= 6;
    expect(each(sessions, 'name')).toBe(
      hasWork
        ? 'asker branch child done parent pursuer rewound talk under-way'
        : 'asker branch done pursuer talk under-way',
    );
    if (hasWork) {
      expect(await world.run('ls', '--archived')).toMatchObject([
        { name: 'landed', landed: { target: 'main' }, review: { findings: [] }, pullRequest: { number: 1 } },
      ]);
      expect(await world.run('turns', 'rewound')).toMatchObject([{ files: ['rewound.txt'] }]);
      expect(await world.run('grant', 'ls')).toContainEqual(expect.objectContaining({ always: true }));
      expect(JSON.stringify(await world.run('worktrees', 'ls'))).toContain('"name":"discarded"');
    }
    expect(sessions.find(({ name }) => name === 'branch').worktree).toMatchObject({ target: 'main' });
    expect(each(await world.items('talk'), 'kind')).toBe(
      'command edit message notice plan reasoning subagent text tool',
    );
    expect(await world.run('turns', 'talk')).toMatchObject([
      { turn: 1, message: 'Say everything', running: false },
    ]);
    expect(await world.deliveries('asker')).toHaveProperty('Afterwards');
    expect(await world.run('search', '世界')).toMatchObject([{ name: 'talk' }]);
    expect(await world.run('receipt', 'done')).toMatchObject({ state: 'done' });

    const connection = await world.connect();
    onTestFinished(() => connection.close());
    const { records, paused } = await connection.call('overview/read', {});
    const ledger = await connection.call('ledger/list', { limit: 100 });
    // Its agent is not installed here, so recovery may have withdrawn what was open.
    const requests = [
      ...ledger.map(({ request }) => request),
      ...records.flatMap((record) => record.requests),
    ];
    expect(each(requests, 'kind')).toBe('command edit form permission plan question tool unknown');
    expect(each(ledger, 'decision')).toBe('answered approved denied withdrawn');
    expect(ledger.at(-1)).toMatchObject({ by: 'grant', outcome: 'done' });
    expect(paused).toBe(true);
    expect(await connection.call('item/search', { query: 'grüße', limit: 9 })).toHaveLength(1);
    expect(Object.values(await connection.call('draft/list', {}))).toEqual(['Not sent yet']);
    expect((await connection.call('usage/read', {})).days).toMatchObject([{ costUsd: 0.25 }]);
  }
});

test('the turns of a store from before checkpoints are numbered, and say that they have none', () => {
  const store = openStore(unpack('format-3.db.gz'));
  onTestFinished(store.close);
  const { session } = recordsIn(store).find(({ session }) => session.name === 'pursuer');
  const whyNoCheckpoint = 'It ran under an earlier version of Reeve.';
  expect(store.turns.of(session.id)).toMatchObject([1, 2].map((number) => ({ number, whyNoCheckpoint })));
});

test('a store of the first format gets the present one, keeps its rows, and can be shrunk', async () => {
  const later = unpack('format-3.db.gz');
  const path = join(temporaryDirectory(), 'first.db');
  const first = new Libsql(path);
  first.exec(
    `${MIGRATIONS[0]}; PRAGMA user_version = 1; PRAGMA foreign_keys = OFF; ATTACH '${later}' AS later`,
  );
  for (const table of tablesOf(path)) first.exec(`INSERT INTO ${table} SELECT * FROM later.${table}`);
  first.close();

  const store = openStore(path);
  const records = recordsIn(store);
  expect(records.map(({ session }) => session)).toMatchObject(documents(later, 'sessions'));
  expect(store.runs.latest(1)).toEqual([]);
  await store.space.shrink();
  const before = store.space.bytes();
  store.transaction('crash', () => store.records.remove(records[0].session.id));
  await store.space.shrink();
  expect(store.space.bytes()).toBeLessThan(before - 100_000);
  store.close();
  expect(query(path, 'PRAGMA user_version')).toEqual([{ user_version: MIGRATIONS.length }]);
});

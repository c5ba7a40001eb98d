/** Each test spoils rows between two supervisors, as a failing disk or a slip in `sqlite3` would. */
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { METHODS } from '../../src/api/methods.ts';
import { modeFrom } from '../../src/model/session.ts';
import { openStore } from '../../src/store/store.ts';
import { snapshotsOf } from '../../src/supervisor/snapshots.ts';
import { asks, COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';
import { storeOfFormat } from '../rig/stored.ts';

type Puppet = Awaited<ReturnType<typeof startPuppet>>;

/** As SQL. */
const SPOILED = {
  'not JSON': "'{'",
  'of another shape': `'{"a":1}'`,
  'not UTF-8': `CAST(x'7b22ff227d' AS TEXT)`,
  empty: "''",
};

function execute(path: string, sql: string): void {
  const sqlite = new Libsql(path);
  sqlite.exec(`DROP TRIGGER IF EXISTS ledger_keeps_values; ${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
  sqlite.close();
}

async function restartAfter(puppet: Puppet, sql: string): Promise<void> {
  await puppet.restartOn((path) => {
    copyFileSync(join(puppet.cwd, 'store.db'), path);
    execute(path, sql);
  });
}

function rowsOf({ cwd, session }: Puppet) {
  const sqlite = new Libsql(join(cwd, 'other.db'));
  onTestFinished(() => void sqlite.close());
  return [
    'sessions',
    'messages',
    'requests',
    'fingerprints',
    'counters',
    'goals',
    'runs',
    'run_turns',
  ].flatMap((table) =>
    sqlite
      .prepare(`SELECT hex(data) FROM ${table} WHERE ${table === 'sessions' ? 'id' : 'session'} = ?`)
      .all([session]),
  );
}

function runs({ cwd }: Puppet, command: string, more = {}) {
  const event = asks({ kind: 'command', command, cwd }, command);
  return { ...event, request: { ...event.request, ...more } };
}

const unreadableIn = async (puppet: Puppet) =>
  (await puppet.handle('store/check', {})).unreadable.map(({ text }) => text);

async function expectSetAside(puppet: Puppet, table: string): Promise<void> {
  const { session } = puppet;
  const before = rowsOf(puppet);
  const reason = new RegExp(`set aside, as a row of the store's ${table} .*\`reeve rm ${session}\``);
  const overview = METHODS['overview/read'].result.parse(puppet.overview());
  expect(overview.records[0].session).toMatchObject({
    id: session,
    state: 'failed',
    failure: expect.stringMatching(reason),
  });
  expect(snapshotsOf(puppet.supervisor()).records([session])).toEqual([overview.records[0]]);
  expect(await unreadableIn(puppet)).toEqual([expect.stringMatching(reason)]);
  await expect(puppet.call('message/send', { text: 'lost', mode: 'steer' })).rejects.toThrow(reason);
  await expect(puppet.call('session/stop')).rejects.toThrow(reason);
  await expect(puppet.call('message/list')).resolves.toBeInstanceOf(Array);
  expect(await puppet.handle('away/read', {})).toMatchObject({ waiting: 0 });
  expect(await puppet.handle('store/reclaim', { olderThanMs: 0, dryRun: false })).toMatchObject({
    kept: [{ id: session, because: 'it cannot be read' }],
  });

  await puppet.handle('session/create', { cwd: puppet.cwd, text: 'another' });
  expect(puppet.received.at(-1)).toEqual(['send', 'another']);
  expect(rowsOf(puppet)).toEqual(before);

  await puppet.call('session/remove');
  expect(puppet.overview().records.map((record) => record.session.name)).toEqual(['another']);
  expect(await unreadableIn(puppet)).toEqual([]);
}

describe.each(Object.entries(SPOILED))('a row that is %s', (_, bad) => {
  const added = {
    sessions: `UPDATE sessions SET data = ${bad}`,
    messages: `INSERT INTO messages (id, session, delivered, data) SELECT 'm', id, 0, ${bad} FROM sessions`,
    requests: `INSERT INTO requests (id, session, data) SELECT 'r', id, ${bad} FROM sessions`,
    runs: `INSERT INTO runs (id, session, data) SELECT 'run', id, ${bad} FROM sessions`,
    fingerprints: `REPLACE INTO fingerprints SELECT id, ${bad} FROM sessions`,
    counters: `INSERT INTO counters SELECT id, 'all', ${bad} FROM sessions`,
    goals: `INSERT INTO goals (session, data) SELECT id, ${bad} FROM sessions`,
    run_turns: `INSERT INTO run_turns (session, data) SELECT id, ${bad} FROM sessions`,
  };

  test.each(Object.entries(added))('in %s sets its session aside, awake or dormant', async (table, sql) => {
    for (const isDormant of [false, true]) {
      const puppet = await startPuppet();
      await puppet.handle('away/seen', {});
      await puppet.emit(STARTED);
      if (isDormant) await puppet.call('session/stop');
      expect(puppet.store().records.list()).toMatchObject([{ dormantState: isDormant ? 'stopped' : null }]);
      await restartAfter(puppet, sql);
      await expectSetAside(puppet, table);
    }
  });

  test('in every other table costs only itself', async () => {
    const puppet = await startPuppet();
    await puppet.restartOn((path) => {
      writeFileSync(path, storeOfFormat(5));
      const tables = [
        'ledger',
        'grants',
        'marks',
        'turns',
        'drafts',
        'messages WHERE delivered',
        'runs WHERE receipt NOTNULL',
      ];
      const updates = tables.map((table) => `UPDATE ${table.replace(/^\w+/, `$& SET data = ${bad}`)}`);
      execute(
        path,
        `${updates.join(';')}; UPDATE runs SET receipt = ${bad} WHERE receipt NOTNULL;
         UPDATE items SET preview = ${bad}, whole = NULL; UPDATE days SET input = 'many'`,
      );
    });
    const { records } = puppet.overview();
    expect(records.filter(({ session }) => session.failure?.includes('set aside'))).toEqual([]);
    const session = records.find((record) => record.session.name === 'talk').session.id;
    const read = async (method: string, params = {}) =>
      METHODS[method].result.parse(await puppet.handle(method, params));

    const { items } = await read('transcript/page', { session, subagent: null });
    expect(items[0]).toMatchObject({ kind: 'notice', text: expect.stringContaining('cannot be read') });
    expect(await read('item/search', { query: 'grüße', limit: 9 })).toEqual([]);
    expect(puppet.store().items.firstMessage(session)).toBeUndefined();
    expect((await read('ledger/list', { limit: 100 })).at(-1)).toMatchObject({
      by: 'grant',
      outcome: 'done',
    });
    expect(await read('ledger/list', { limit: 100, grant: 'any' })).toEqual([]);
    expect(await read('usage/read', { session })).toEqual({ days: [], turns: [] });
    expect(await read('message/list', { session })).toEqual([]);
    expect(await read('draft/list')).toEqual({});
    expect(await read('away/read')).toBeNull();
    expect(await read('run/list')).toContainEqual(expect.objectContaining({ id: 'done', state: 'failed' }));
    await expect(read('run/read', { run: 'done' })).rejects.toThrow("store's runs cannot be read");
    await read('grant/list');
    await read('message/history');
    const said = (await unreadableIn(puppet)).join('\n');
    for (const words of [
      'The draft',
      'delivered message',
      'The ledger',
      'The run "done"',
      'The receipt',
      'usage of a turn',
      'paused',
    ])
      expect(said).toContain(words);

    await puppet.handle('session/create', { cwd: puppet.cwd, text: 'another' });
    expect(puppet.received.at(-1)).toEqual(['send', 'another']);
  });

  test('does not hold up the migration of a store', () => {
    const path = join(temporaryDirectory(), 'store.db');
    writeFileSync(path, storeOfFormat(3));
    const tables = ['sessions', 'messages', 'grants', 'runs'];
    execute(
      path,
      `${tables.map((table) => `UPDATE ${table} SET data = ${bad} WHERE seq = 1`).join(';')};
       UPDATE runs SET data = '{"stages":["x"]}' WHERE seq = 2`,
    );
    const store = openStore(path);
    onTestFinished(store.close);
    const [first, second] = store.records.list();
    expect(() => store.records.read(first.id)).toThrow('cannot be read');
    expect(store.records.read(second.id).session.name).toBe('pursuer');
  });
});

test('a session that is set aside keeps what can be read of it, and its worktree outlasts it', async () => {
  const puppet = await startPuppet({}, { name: 'fix-login' });
  const { records } = openFixture();
  const { worktree } = records
    .list()
    .map(({ id }) => records.read(id).session)
    .find((session) => session.worktree);
  puppet
    .supervisor()
    .runner(puppet.session)
    .apply((step) => step.update({ worktree }));
  await restartAfter(puppet, "UPDATE sessions SET data = json_set(data, '$.state', 7)");

  expect(puppet.overview().records).toMatchObject([
    { session: { name: 'fix-login', agent: 'puppet', state: 'failed' } },
  ]);
  await expect(puppet.handle('session/create', { cwd: puppet.cwd, name: 'fix-login' })).rejects.toThrow(
    'already named',
  );
  expect(await puppet.call('session/remove')).toEqual({
    worktree: { path: worktree.path, branch: worktree.branch, keptBecause: 'its session could not be read' },
  });
});

test('a run whose session was removed without a receipt is no longer listed as running', () => {
  const { runs, records } = openFixture();
  const [{ state, session }] = runs.latest(1);
  records.remove(session);
  expect([state, runs.latest(1)[0].state]).toEqual(['running', 'failed']);
});

function openFixture() {
  const path = join(temporaryDirectory(), 'store.db');
  writeFileSync(path, storeOfFormat(5));
  const store = openStore(path);
  onTestFinished(store.close);
  return store;
}

test('a row that goes bad while its session runs holds up neither its steps nor its removal', async () => {
  const puppet = await startPuppet({}, { text: 'hello' });
  await puppet.emit(STARTED);
  execute(
    join(puppet.cwd, 'store.db'),
    "UPDATE sessions SET data = '{'; INSERT INTO counters SELECT id, 'all', '{' FROM sessions",
  );
  await puppet.emit(
    { type: 'spent', counter: 'all', total: { tokens: { input: 5, output: 1 }, costUsd: null } },
    COMPLETED,
  );
  expect(puppet.record().session).toMatchObject({ turn: null, tokens: { input: 5 } });
  await puppet.call('session/remove');
  expect(puppet.overview().records).toEqual([]);
});

describe('nothing is loosened', () => {
  async function withGrants() {
    const puppet = await startPuppet({}, { text: 'hello' });
    const add = (command: string, more: object) =>
      puppet.handle('grant/add', {
        cover: { type: 'prefix', command },
        dir: puppet.cwd,
        forMs: 60_000,
        ...more,
      });
    const [allow, deny] = [await add('git', { uses: 9 }), await add('git push', { deny: true })];
    await puppet.emit({ type: 'mode', mode: modeFrom({}, 'model') }, STARTED);
    puppet.openWith({ ...OPENED, turn: 'running' });
    const answers = () => puppet.received.filter(([method]) => method === 'answer').map(([, key]) => key);
    return { puppet, allow, deny, answers };
  }

  test('by a deny grant that cannot be read: the person is asked until they revoke it', async () => {
    const { puppet, deny, answers } = await withGrants();
    await restartAfter(puppet, `UPDATE grants SET data = '{' WHERE id = '${deny.id}'`);
    await puppet.emit(
      runs(puppet, 'git push'),
      runs(puppet, 'make', { withinMode: true }),
      runs(puppet, 'git status'),
    );

    const why = expect.stringContaining(`\`reeve grant revoke ${deny.id}\``);
    expect(answers()).toEqual([]);
    expect(puppet.record().requests.map(({ whyAsked }) => whyAsked.text)).toEqual([why, why, why]);
    expect(await unreadableIn(puppet)).toEqual([why]);
    await puppet.handle('session/create', { cwd: temporaryDirectory() });
    expect(puppet.opens.at(-1).settings.screened).toBe(true);
    expect(puppet.opens.at(-1).isForbidden(runs(puppet, 'make').request.content)).toBe(true);

    await puppet.handle('grant/add', { cover: deny.cover, deny: true, dir: puppet.cwd, forMs: 60_000 });
    await puppet.handle('grant/revoke', { grant: deny.id });
    expect(puppet.received.filter(([method]) => method === 'answer')).toMatchObject([
      ['answer', 'git push', { type: 'deny' }],
      ['answer', 'make', { type: 'approve' }],
      ['answer', 'git status', { type: 'approve' }],
    ]);
    expect(await unreadableIn(puppet)).toEqual([]);
  });

  test('by an allow grant that cannot be read', async () => {
    const { puppet, allow, answers } = await withGrants();
    await restartAfter(puppet, `UPDATE grants SET data = '{}' WHERE id = '${allow.id}'`);
    await puppet.emit(runs(puppet, 'git status'), runs(puppet, 'git push'));
    expect(answers()).toEqual(['git push']);
    expect(await unreadableIn(puppet)).toEqual([expect.stringContaining(`${allow.id} cannot be read`)]);
  });

  test('by a pause that cannot be read', async () => {
    const { puppet, answers } = await withGrants();
    await puppet.handle('grant/pause', { paused: true });
    await restartAfter(puppet, `UPDATE marks SET data = '{' WHERE name = 'paused'`);
    await puppet.emit(runs(puppet, 'git status'));
    expect([puppet.overview().paused, answers()]).toEqual([true, []]);
    expect(await unreadableIn(puppet)).toEqual([expect.stringContaining('`reeve unpause`')]);
    await puppet.handle('grant/pause', { paused: false });
    expect([answers(), await unreadableIn(puppet)]).toEqual([['git status'], []]);
  });

  test('by a refusal of trust that cannot be read', async () => {
    const puppet = await startPuppet();
    puppet.untrusted.push('a hook');
    await puppet.handle('session/create', { cwd: puppet.cwd });
    await puppet.handle('request/decide', {
      request: puppet.supervisor().inbox()[0].id,
      decision: { type: 'deny' },
    });
    await restartAfter(puppet, "UPDATE ledger SET data = '{'");
    const { id } = await puppet.handle('session/create', { cwd: puppet.cwd });
    expect(puppet.opens.at(-1)).toMatchObject({ session: id, trusted: false });
  });
});

test.each([true, false])(
  'one that is set aside in a turn says if that may go on: %s',
  async (survivesCrash) => {
    const puppet = await startPuppet({ survivesCrash }, { text: 'work' });
    await restartAfter(puppet, "UPDATE sessions SET data = json_set(data, '$.state', 7)");
    expect(puppet.overview().records[0].session.failure.includes('may go on unseen')).toBe(survivesCrash);
  },
);

import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { COMPLETED, OPENED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { exact, HOUR, prefix, startGranting } from './rig.ts';

const RUNNING = { ...OPENED, turn: 'running' };

test.each([
  ['its uses are spent', (puppet) => puppet.run('ls')],
  ['it has expired', (puppet) => puppet.clock.advance(HOUR)],
  ['it was revoked', (puppet, { id }) => puppet.call('grant/revoke', { grant: id })],
  ['package.json changed', (puppet) => writeFileSync(join(puppet.cwd, 'package.json'), 'changed')],
  ['grants are paused', (puppet) => puppet.call('grant/pause', { paused: true })],
])('the person is asked, and told that %s, also after a restart', async (why, happen) => {
  const puppet = await startGranting();
  writeFileSync(join(puppet.cwd, 'package.json'), '{}');
  await happen(puppet, await puppet.grant(exact('ls'), { uses: 1, pins: ['package.json'] }));
  await puppet.crash(RUNNING);
  expect(await puppet.run('ls')).toBe('asked');
  expect(puppet.why()).toMatch(new RegExp(`^The grant to run ls did not apply: .*${why}`));
});

test('a lapsed grant stays lapsed when its file is put back', async () => {
  const puppet = await startGranting();
  const pinned = join(puppet.cwd, 'run.sh');
  writeFileSync(pinned, 'a');
  await puppet.grant(exact('ls'), { pins: ['run.sh'] });
  writeFileSync(pinned, 'b');
  expect(await puppet.call('grant/list')).toMatchObject([{ ended: { how: 'lapsed' } }]);
  writeFileSync(pinned, 'a');
  expect(await puppet.run('ls')).toBe('asked');
});

test('a new grant, and the end of a pause, decide waiting requests as far as the uses go', async () => {
  const puppet = await startGranting();
  await puppet.call('grant/pause', { paused: true });
  for (let count = 0; count < 3; count += 1) await puppet.run('ls');
  await puppet.grant(exact('ls'), { uses: 2 });
  const waitingFor = async (cover) => (await puppet.handle('grant/try', { cover, dir: puppet.cwd })).waiting;
  expect(puppet.record().requests).toHaveLength(3);
  expect(await waitingFor(exact('ls'))).toEqual(puppet.record().requests.map(({ id }) => id));
  expect(await waitingFor(exact('pwd'))).toEqual([]);
  await puppet.call('grant/pause', { paused: false });
  expect(puppet.received.map(([, key]) => key)).toEqual(['k1', 'k2']);
  expect(puppet.why()).toContain('its uses are spent');
});

test('a grant holds for its own session or directory, and goes with its session', async () => {
  const puppet = await startGranting();
  const other = await puppet.handle('session/create', { cwd: puppet.cwd });
  await puppet.grant(exact('a'), { session: other.id });
  await puppet.grant(exact('b'), { session: undefined, dir: temporaryDirectory() });
  await puppet.grant(exact('c'), { session: undefined, dir: puppet.cwd });
  await puppet.call('session/remove', { session: other.id });
  expect(puppet.overview().grants[0].ended).toMatchObject({ why: 'its session was removed' });
  await puppet.crash(RUNNING);
  expect([await puppet.run('a'), await puppet.run('b'), await puppet.run('c')]).toEqual([
    'asked',
    'asked',
    'approve',
  ]);
});

test.each([{ plan: true }, { approvals: 'never' }])(
  'no grant approves in a session with %j',
  async (mode) => {
    const puppet = await startGranting();
    await puppet.emit({
      type: 'mode',
      mode: { access: 'workspace', approvals: 'ask', addDirs: [], ...mode },
    });
    await puppet.grant(exact('ls'));
    expect(await puppet.run('ls')).not.toBe('approve');
    expect(puppet.usesLeft()).toEqual([100]);
  },
);

test('an edit passes only if every path, with links resolved and both ends of a rename, is under the glob', async () => {
  const puppet = await startGranting();
  const at = (path) => join(puppet.cwd, path);
  mkdirSync(at('src'));
  symlinkSync(temporaryDirectory(), at('src/out'));
  await puppet.grant({ type: 'edit', glob: 'src/**' });
  expect(await puppet.edit([at('src/a.ts')], [at('src/new/.b'), at('src/c')])).toBe('approve');
  for (const file of [
    [at('a.ts')],
    [`${at('src')}/../a`],
    [at('src/out/a')],
    [at('src/a'), at('b')],
    [at('b'), at('src/a')],
    ['src/a'],
  ]) {
    expect(await puppet.edit([at('src/ok')], file), String(file)).toBe('asked');
  }
  expect(puppet.usesLeft()).toEqual([99]);
});

test("no glob covers .git, Reeve's files or an agent's settings", async () => {
  const puppet = await startGranting();
  await puppet.grant({ type: 'edit', glob: '/**' });
  expect(await puppet.edit([join(puppet.cwd, 'a')])).toBe('approve');
  for (const path of [
    '.git/config',
    'sub/.GIT/x',
    'config.toml',
    'state/reeve.db',
    '.claude/settings.json',
    '.codex/config.toml',
    'opencode.json',
  ]) {
    expect(await puppet.edit([join(puppet.cwd, path)]), path).toBe('asked');
  }
});

test('a tool is granted by its name', async () => {
  const puppet = await startGranting();
  await puppet.grant({ type: 'tool', tool: 'ops.deploy' });
  const call = (tool) => puppet.raise({ kind: 'tool', tool, input: '' });
  expect([await call('ops.deploy'), await call('ops.deploy_all')]).toEqual(['approve', 'asked']);
});

test.each([
  [{ session: undefined }, /^scope: /],
  [{ dir: '/' }, /^scope: /],
  [{ session: undefined, dir: '/no/such' }, /^dir: .* is not a directory/],
  [{ forMs: undefined }, /^for: a grant needs an expiry/],
  [{ forMs: undefined, expiresAt: -1 }, /^expires: it would have expired/],
  [{ uses: undefined }, /^uses: a grant needs a number of uses/],
  [{ uses: 1.5 }, /^uses: /],
  [{ deny: true, uses: 1 }, /^uses: a deny grant has no use count/],
  [{ pins: ['missing'] }, /^pin: .*missing is not a file/],
  [{ cover: exact('echo "unclosed') }, /^command: this does not parse/],
  [{ cover: exact('reeve unpause') }, /^command: a call of reeve/],
  [{ cover: prefix('a | b') }, /^prefix: this must be the plain words/],
  [{ cover: { type: 'edit', glob: '../**' } }, /^edit: /],
])('a bad grant is refused with its field: %j', async (fault, expected) => {
  await expect((await startGranting()).grant(exact('ls'), fault)).rejects.toThrow(expected);
});

test('the proposed grant is the narrowest, with pins, and covers its request', async () => {
  const puppet = await startGranting();
  for (const file of ['package.json', 'check.sh']) writeFileSync(join(puppet.cwd, file), '');
  await puppet.run('./check.sh && npm test > log');
  await puppet.edit([join(puppet.cwd, 'app/[id],x.ts'), join(puppet.cwd, 'b (1).ts')]);
  const drafts = await Promise.all(
    puppet.record().requests.map(({ id }) => puppet.call('grant/propose', { request: id })),
  );
  expect(drafts[0]).toMatchObject({
    cover: exact('./check.sh && npm test > log'),
    session: puppet.session,
    pins: ['check.sh', 'package.json'],
  });

  for (const draft of drafts) await puppet.handle('grant/add', draft);
  expect(puppet.record().requests).toEqual([]);
  expect(await puppet.edit([join(puppet.cwd, 'app/i,x.ts')])).toBe('asked');
});

test('the ledger tells who decided and how the operation ended, and cannot be changed', async () => {
  const puppet = await startGranting();
  const { id } = await puppet.grant(prefix('ls'), { uses: 1 });
  const item = (name, status) => ({
    type: 'item',
    item: {
      kind: 'command',
      id: name,
      subagent: null,
      status,
      text: 'ls',
      output: '',
      exitCode: null,
      durationMs: null,
    },
  });
  for (const name of ['first', 'second']) {
    const content = { kind: 'command', command: `ls ${name}`, cwd: puppet.cwd, reason: null, extras: [] };
    await puppet.emit(item(name, 'running'), {
      type: 'request',
      request: { key: name, item: name, content, subagent: null, blocking: true },
    });
  }
  await puppet.call('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'approve' },
  });
  await puppet.emit(item('first', 'failed'));

  const list = (filter) => puppet.handle('ledger/list', { limit: 10, ...filter });
  expect(await list({})).toMatchObject([
    { by: 'person', outcome: null, request: { command: 'ls second', whyAsked: { grant: id } } },
    {
      by: 'grant',
      grants: [id],
      outcome: 'failed',
      request: { digest: expect.stringMatching(/^[0-9a-f]{64}$/) },
    },
  ]);
  expect(await list({ grant: id })).toHaveLength(1);
  expect(await puppet.handle('grant/try', { cover: exact('ls second'), dir: puppet.cwd })).toMatchObject({
    tried: 2,
    covered: 1,
  });
  const database = new Libsql(join(puppet.cwd, 'store.db'));
  expect(() => database.exec("UPDATE ledger SET decider = 'person'")).toThrow('append-only');
  expect(() => database.exec('DELETE FROM ledger')).toThrow('append-only');
});

test('the summary of the time away counts only what happened since', async () => {
  const puppet = await startGranting();
  const spent = (costUsd) => ({
    type: 'spent',
    counter: 'c',
    total: { tokens: { input: 1, output: 1 }, costUsd },
  });
  await puppet.grant(exact('ls'));
  await puppet.run('ls');
  await puppet.emit(spent(1));
  expect(await puppet.call('away/read')).toBeNull();
  await puppet.call('away/seen');
  puppet.clock.advance(60_000);
  await puppet.run('ls');
  await puppet.emit(spent(3), COMPLETED);
  expect(await puppet.call('away/read')).toMatchObject({
    finished: [puppet.session],
    failed: [],
    waiting: 0,
    decidedByGrants: 1,
    spent: { costUsd: 2 },
  });
});

test('settings behind a link are still guarded, and brackets in a glob are part of the name', async () => {
  const puppet = await startGranting();
  const at = (path) => join(puppet.cwd, path);
  mkdirSync(at('conf'));
  symlinkSync(at('conf'), at('.claude'));
  await puppet.grant({ type: 'edit', glob: '{conf,app/(auth)}/*' });
  const outcomes = [];
  for (const path of ['.claude/settings.json', 'app/auth/a', 'app/(auth)/a'])
    outcomes.push(await puppet.edit([at(path)]));
  expect(outcomes).toEqual(['asked', 'asked', 'approve']);
});

test.each([
  ['secrets/', 'secrets/a'],
  ['.env', 'deep/.env'],
  ['link/**', 'real/a'],
  ['real/*.key', 'link/a.key'],
])('a denial of edits to %s catches %s', async (glob, path) => {
  const puppet = await startGranting();
  mkdirSync(join(puppet.cwd, 'real'));
  symlinkSync(join(puppet.cwd, 'real'), join(puppet.cwd, 'link'));
  await puppet.grant({ type: 'edit', glob }, { deny: true });
  expect([
    await puppet.edit([join(puppet.cwd, path)]),
    await puppet.edit([join(puppet.cwd, 'other')]),
  ]).toEqual(['deny', 'asked']);
});

test('respelling an entry refills nothing, and a denial outlasts its twin in another file', async () => {
  const puppet = await startGranting();
  const load = (file, ...drafts) => puppet.handle('grant/load', { file, drafts });
  const common = { dir: puppet.cwd, forMs: HOUR };
  const [allow, deny] = [
    { ...common, cover: exact('ls'), uses: 1 },
    { ...common, cover: exact('rm a'), deny: true },
  ];
  await load('/a', allow, deny);
  await load('/b', deny);
  await puppet.run('ls');
  await load('/a', { ...allow, deny: false, pins: [] });
  expect([await puppet.run('ls'), await puppet.run('rm a')]).toEqual(['asked', 'deny']);
});

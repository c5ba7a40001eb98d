import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { METHODS } from '../../src/api/methods.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';

const PATH = '/usr/bin:/bin';
const SHOP = { PATH, DATABASE_URL: 'shop', AWS_PROFILE: 'live', LANG: 'C' };
const BLOG = { PATH, DATABASE_URL: 'blog', BLOG_TOKEN: 'token', LANG: 'C' };
const MESSAGE = { text: 'Go on.', mode: 'steer' };
const GOAL = { draft: { objective: 'Finish', criteria: [] } };
const IDLE_MS = 15 * 60_000;

async function startInShop(params = {}) {
  const puppet = await startPuppet({}, { environment: SHOP, ...params });
  return {
    ...puppet,
    /** What its agent was last started with. */
    variables: () => puppet.opens.at(-1).environment,
    notices: () => puppet.items().flatMap(({ kind, text }) => (kind === 'notice' ? text : [])),
    own: { ...SHOP, REEVE_SESSION: puppet.session },
  };
}

test('only the calls that bring new work can give a session variables', () => {
  const giving = Object.entries(METHODS).filter(([, { environment }]) => environment === 'gives');
  expect(giving.map(([name]) => name)).toEqual([
    'session/create',
    'goal/set',
    'backlog/load',
    'import/take',
    'run/start',
  ]);
});

test.each([true, false])(
  'looking at a session and writing to it leave its variables alone (resident: %s)',
  async (isResident) => {
    const puppet = await startInShop();
    const client = { environment: BLOG, isResident };
    await puppet.callFrom(client, 'session/mark-read');
    await puppet.callFrom(client, 'session/stop');
    await puppet.callFrom(client, 'session/resume');
    puppet.clock.advance(IDLE_MS);
    await puppet.callFrom(client, 'message/send', MESSAGE);
    expect(puppet.opens.map(({ environment }) => environment)).toEqual([puppet.own, puppet.own, puppet.own]);
  },
);

test('where a shell stands is no variable of the session', async () => {
  const puppet = await startInShop({ environment: { ...SHOP, PWD: '/', SHLVL: '2', TMUX_PANE: '%3' } });
  expect(puppet.variables()).toEqual(puppet.own);
});

test('a goal set from a shell adds its variables, names them, and has the agent started again', async () => {
  const puppet = await startInShop();
  const client = { environment: { PATH, MY_DB: 'staging' } };
  expect((await puppet.callFrom(client, 'goal/preview', GOAL)).variables).toEqual({
    taken: ['MY_DB'],
    passedOver: [],
  });
  expect(puppet.notices()).toEqual([]);
  await puppet.callFrom(client, 'goal/set', GOAL);
  await expect.poll(puppet.variables).toEqual({ ...puppet.own, MY_DB: 'staging' });
  expect(puppet.notices()).toContainEqual(expect.stringMatching(/shell that called: MY_DB\.$/));
});

test('a goal set from a dashboard, or from a shell in another repository, brings nothing', async () => {
  const blog = temporaryDirectory();
  mkdirSync(join(blog, '.git'));
  writeFileSync(join(blog, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  for (const client of [{ environment: BLOG, isResident: true }, { environment: { ...BLOG, PWD: blog } }]) {
    const puppet = await startInShop();
    const { variables } = await puppet.callFrom(client, 'goal/preview', GOAL);
    expect(variables).toEqual({ taken: [], passedOver: ['BLOG_TOKEN', 'DATABASE_URL'] });
    await puppet.callFrom(client, 'goal/set', GOAL);
    expect(puppet.opens.map(({ environment }) => environment)).toEqual([puppet.own]);
  }
});

test('a goal set from a folder of no project changes none that the session has', async () => {
  const puppet = await startInShop();
  const { variables } = await puppet.callFrom(
    { environment: { ...BLOG, PWD: temporaryDirectory() } },
    'goal/preview',
    GOAL,
  );
  expect(variables).toEqual({ taken: ['BLOG_TOKEN'], passedOver: ['DATABASE_URL'] });
});

test('new variables wait for what the agent has in the background', async () => {
  const puppet = await startInShop();
  await puppet.emit({ type: 'background', tasks: [{ id: 'b1', kind: 'command', text: 'npm run dev' }] });
  await puppet.callFrom({ environment: BLOG }, 'session/resume', { replaceEnvironment: true });
  await puppet.call('message/send', MESSAGE);
  expect(puppet.received).toEqual([['send', 'Go on.']]);
  expect(puppet.notices()).toEqual([expect.stringContaining('once nothing is left in the background')]);
});

test('a session of a released version says that it borrows variables, until a shell in its project gives it its own', async () => {
  const puppet = await startInShop();
  const sqlite = new Libsql(join(puppet.cwd, 'store.db'));
  sqlite.exec('DELETE FROM fingerprints');
  sqlite.close();
  await puppet.restartFrom({ PATH });
  expect(puppet.notices()).toEqual([expect.stringContaining('no variables of its own')]);
  for (const client of [
    { environment: BLOG, isResident: true },
    { environment: { ...BLOG, PWD: temporaryDirectory() } },
  ]) {
    await puppet.call('session/stop');
    await puppet.callFrom(client, 'session/resume');
    expect(puppet.variables()).toEqual({ PATH, REEVE_SESSION: puppet.session });
  }
  await puppet.callFrom({ environment: { ...SHOP, PWD: puppet.cwd } }, 'message/send', MESSAGE);
  expect(puppet.variables()).toEqual(puppet.own);
});

test('a call that is refused brings nothing', async () => {
  const puppet = await startInShop();
  await puppet.callFrom({ environment: SHOP }, 'goal/set', GOAL);
  await expect(puppet.callFrom({ environment: BLOG }, 'goal/set', GOAL)).rejects.toThrow();
  await puppet.call('session/stop');
  await puppet.call('session/resume');
  expect(puppet.variables()).toEqual(puppet.own);
});

test('a supervisor that was started from the same shell has lost nothing', async () => {
  const puppet = await startInShop();
  await puppet.restartFrom(SHOP);
  expect([puppet.opens.length, puppet.variables(), puppet.notices()]).toEqual([2, puppet.own, []]);
});

test("after a crash it names what was lost, takes nobody else's, and gets its own back", async () => {
  const puppet = await startInShop();
  await puppet.restartFrom(BLOG);
  await puppet.callFrom({ environment: BLOG }, 'session/resume');
  expect(puppet.variables()).toEqual({ PATH, LANG: 'C', REEVE_SESSION: puppet.session });
  expect(puppet.record().session.lostVariables).toEqual(['AWS_PROFILE', 'DATABASE_URL']);
  expect(puppet.notices()).toEqual([expect.stringContaining('lacks them: AWS_PROFILE, DATABASE_URL.')]);

  await puppet.callFrom({ environment: SHOP, isResident: true }, 'message/send', MESSAGE);
  expect(puppet.variables()).toEqual(puppet.own);
  expect(puppet.record().session.lostVariables).toEqual([]);
  expect(puppet.received.at(-1)).toEqual(['send', 'Go on.']);
});

test('an agent that outlived the crash is not started again to lose what it still has', async () => {
  const puppet = await startInShop({ text: 'Begin.' });
  await puppet.emit(STARTED);
  puppet.openWith({ ...OPENED, turn: 'running' });
  await puppet.restartFrom(BLOG);
  await puppet.emitOnLatest({ type: 'delivered', message: puppet.record().outbox[0].id }, COMPLETED);
  await puppet.call('message/send', MESSAGE);
  expect([puppet.opens.length, puppet.received.at(-1)]).toEqual([2, ['send', 'Go on.']]);
});

test('resuming with the variables of a shell replaces them for good, but not through a relay', async () => {
  const puppet = await startInShop();
  const replacing = { replaceEnvironment: true };
  await expect(
    puppet.callFrom({ environment: BLOG, isResident: true }, 'session/resume', replacing),
  ).rejects.toThrow('Run this where the session is');
  await puppet.callFrom({ environment: BLOG }, 'session/resume', replacing);
  await puppet.restartFrom({ ...SHOP, ...BLOG });
  expect(puppet.variables()).toEqual({ ...BLOG, REEVE_SESSION: puppet.session });
  expect(puppet.notices()).toEqual([expect.stringContaining('AWS_PROFILE, BLOG_TOKEN, DATABASE_URL')]);
});

test('a failed session takes a new key from the shell that retries it, and nothing else', async () => {
  const puppet = await startInShop({ environment: { ...SHOP, PUPPET_KEY: 'old' }, text: 'Begin.' });
  const outcome = { status: 'failed', reason: 'Logged out.', cause: 'logged-out', needsRestart: true };
  await puppet.emit(
    STARTED,
    { type: 'delivered', message: puppet.record().outbox[0].id },
    { type: 'turn-ended', outcome },
  );
  await puppet.callFrom({ environment: { ...BLOG, PUPPET_KEY: 'new' } }, 'session/retry');
  expect(puppet.variables()).toEqual({ ...puppet.own, PUPPET_KEY: 'new' });
});

test('a successor has the variables of the session that it takes over from, and its deny grants', async () => {
  const puppet = await startInShop();
  const cover = { type: 'prefix', command: 'git push' };
  await puppet.call('grant/add', { cover, deny: true, forMs: 60_000 });
  const dashboard = { environment: { ...BLOG, PUPPET_KEY: 'key' }, isResident: true };
  const { id } = await puppet.callFrom(dashboard, 'session/create', {
    cwd: puppet.cwd,
    continues: puppet.session,
  });
  expect(puppet.variables()).toEqual({ ...SHOP, PUPPET_KEY: 'key', REEVE_SESSION: id });
  expect(puppet.overview().grants).toMatchObject([
    { session: puppet.session },
    { session: id, cover, deny: true },
  ]);
});

test("a profile's variables go over the session's", async () => {
  const config = '[profiles.work]\nagent = "puppet"\nenv = { DATABASE_URL = "test", CI = "1" }';
  const puppet = await startInShop({ config, agent: 'work' });
  expect(puppet.variables()).toEqual({ ...puppet.own, DATABASE_URL: 'test', CI: '1' });
});

import { expect, test } from 'vitest';
import { needOf } from '../../src/model/need.ts';
import { asks, COMPLETED, OPENED, runs } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';
import { backlogOn } from './scheduler-rig.ts';

const FAILED = { type: 'turn-ended', outcome: { status: 'failed', reason: 'The model is down.' } };
const INTERRUPTED = { type: 'turn-ended', outcome: { status: 'interrupted' } };
const key = (id: string) => ({ backlog: 'night', id });

async function start({ variables = {}, ...options } = {}) {
  const puppet = await startPuppet({}, options);
  const sent = () => puppet.received.flatMap(([method, text]) => (method === 'send' ? text : []));
  return { puppet, sent, ...backlogOn(puppet, puppet.cwd, variables) };
}

test('tasks take turns, a failure skips only what depends on it, and one alert tells of it all', async () => {
  const { puppet, load, work, until, task, record, call } = await start();
  await load(['a', { id: 'b', after: ['a'] }, { id: 'c', after: ['b'] }, 'd', 'e'], { parallel: 2 });
  expect(['b', 'e'].map((id) => task(id).reason)).toEqual(['Waits for a.', 'Waits for a free place.']);
  expect(puppet.overview().backlog.counts).toEqual({ working: 2, waiting: 3 });
  await work('a', undefined, FAILED);
  await work('d');
  await work('e');
  await call('backlog/wait');
  await until({ a: 'failed', b: 'skipped', c: 'skipped', d: 'done', e: 'done' });
  expect(puppet.alerts).toEqual(['failed']);
  expect(puppet.overview().backlog.lastEnd.text).toBe('2 done, 1 failed (a), 2 skipped');
  expect([needOf(record('a')), needOf(record('d'))]).toEqual(['failure', null]);
  expect(record('d').session.settings).toMatchObject({ approvals: 'granted', sandbox: true });

  puppet.clock.advance(1);
  const { session } = task('a');
  await call('backlog/retry', key('a'));
  await until({ a: 'working', b: 'waiting', c: 'waiting' });
  for (const id of ['a', 'b', 'c']) await work(id);
  await call('backlog/wait');
  expect([task('a').session, puppet.alerts]).toEqual([session, ['failed', 'finished']]);

  puppet.clock.advance(31 * 86_400_000);
  await puppet.restartFrom({});
  expect(await call('backlog/list')).toEqual([]);
});

test('loading again repeats nothing, and a circle or an unknown id refuses all', async () => {
  const { load, states, call } = await start();
  const cart = { prompt: 'Add a cart' };
  await load(['a', 'b', cart], { parallel: 1 });
  const again = await load([{ id: 'c', after: ['b'] }, 'a', { id: 'b', prompt: 'Else' }, cart]);
  expect(again.map(({ id, change }) => `${id} ${change}`)).toEqual([
    'a started',
    'b updated',
    'add-cart unchanged',
    'c added',
  ]);
  await expect(load(['x', { id: 'b', after: ['c'] }])).rejects.toThrow(/^tasks.1.after: .*b → c → b/);
  await expect(load(['x', { id: 'y', after: ['z'] }])).rejects.toThrow('tasks.1.after: there is no task "z"');
  await expect(load([{ id: 'x', land: 'merge' }])).rejects.toThrow('tasks.0.land: only a worktree');
  await load(['x'], {}, { dryRun: true });
  await call('backlog/move', { ...key('c'), direction: 'up' });
  await expect(call('backlog/move', { ...key('c'), direction: 'up' })).rejects.toThrow('c comes after b');
  expect(Object.keys(states())).toEqual(['a', 'b', 'c', 'add-cart']);
});

test('a task past a limit refuses the load, rather than failing when its turn comes', async () => {
  const { load, states } = await start();
  const loadLast = (run: object) => load(['a', { id: 'b', after: ['a'], run }]);
  const goal = { objective: 'Do it' };
  await expect(loadLast({ goal: { objective: 'x'.repeat(20_001) } })).rejects.toThrow(
    'tasks.1: goal: objective: this is longer than 20000 characters. Put it in a file',
  );
  await expect(loadLast({ goal: { ...goal, budget: { turns: 10_001 } } })).rejects.toThrow(
    'budget_turns: give',
  );
  await expect(loadLast({ goal: { ...goal, checkLimitMs: 1 } })).rejects.toThrow(
    'check_timeout: give a time',
  );
  await expect(loadLast({ limitMs: 15 * 86_400_000 })).rejects.toThrow('tasks.1: timeout: give a time');
  expect(states()).toEqual({});
});

test('a task that needs the person frees its place, and its next turn waits for one', async () => {
  const { puppet, load, begin, emit, work, until, task, sent } = await start();
  await load(['a', 'b', 'c'], { parallel: 1 });
  const { id: session } = await begin('a');
  await puppet.call('session/interrupt', { session });
  await emit('a', INTERRUPTED);
  await until({ a: 'needs-you', b: 'working' });
  await begin('b');
  await puppet.call('message/send', { session, text: 'Go on', mode: 'follow-up' });
  expect([task('a').reason, sent()]).toEqual(['Waits for a free place.', ['Do a', 'Do b']]);
  await emit('b', COMPLETED);
  await work('a');
  await begin('c');
  expect(sent()).toEqual(['Do a', 'Do b', 'Go on', 'Do c']);
  await emit('c', asks({ kind: 'plan', plan: 'Do it' }));
  await until({ a: 'done', c: 'needs-you' });
  expect(puppet.alerts).toEqual(['needs-you']);
});

test('an answer reaches the agent once, and only when its task has a place again', async () => {
  const { puppet, load, begin, emit, until, record, call } = await start();
  const answers = () => puppet.received.filter(([method]) => method === 'answer');
  async function approve(id: string) {
    await call('request/decide', { request: record(id).requests[0].id, decision: { type: 'approve' } });
  }
  const asking = { run: { settings: { approvals: 'ask' } } };
  await load([{ id: 'a', ...asking }, 'b', { id: 'c', ...asking }], { parallel: 1 });
  await begin('a');
  await emit('a', runs('make'));
  await begin('b');
  await approve('a');
  await until({ a: 'waiting', b: 'working', c: 'waiting' });

  const { id } = record('a').session;
  const stillRunning = { ...OPENED, turn: 'running', openRequests: ['k'] };
  puppet.openEachWith((session) => (session === id ? [runs('make'), stillRunning] : [stillRunning]));
  await puppet.restartFrom({});
  await until({ a: 'waiting', b: 'working', c: 'waiting' });
  expect([answers(), record('a').requests]).toEqual([[], []]);
  await emit('b', COMPLETED);
  await until({ a: 'working', b: 'done', c: 'waiting' });
  await expect.poll(answers).toEqual([['answer', 'k', { type: 'approve' }]]);

  puppet.openWith(OPENED);
  await emit('a', COMPLETED);
  await begin('c');
  await emit('c', runs('make', 'other'));
  await approve('c');
  await expect.poll(answers).toHaveLength(2);
});

test('a secret waits for a place too, and so does an answer while a restart waits', async () => {
  const { puppet, load, begin, emit, until, record, call } = await start();
  const answers = () => puppet.received.filter(([method]) => method === 'answer');
  const question = {
    header: 'Login',
    text: 'Which?',
    options: [],
    typed: 'text',
    multiple: false,
    optional: false,
    secret: true,
  };
  await load([{ id: 'a', run: { settings: { approvals: 'ask' } } }, 'b'], { parallel: 1 });
  await begin('a');
  await emit('a', asks({ kind: 'question', questions: [question] }));
  await begin('b');
  await call('restart/hold-turns', { held: true });
  const decision = { type: 'answer', answers: [['hunter2']] };
  await call('request/decide', { request: record('a').requests[0].id, decision });
  await call('message/send', { session: record('b').session.id, text: 'More', mode: 'follow-up' });
  await until({ a: 'waiting', b: 'working' });
  expect(answers()).toEqual([]);
  expect(JSON.stringify(record('a'))).not.toContain('hunter2');

  await emit('b', COMPLETED);
  await until({ a: 'working', b: 'waiting' });
  await expect.poll(answers).toEqual([['answer', 'k', decision]]);
});

test('nothing starts while all is paused, memory is short, the machine is full or the account is at its limit', async () => {
  let free = 0;
  const config = '[backlog]\nmax_parallel = 1\n';
  const { puppet, load, call, task, work, until } = await start({ config, freeMemory: () => free });
  await call('grant/pause', { paused: true });
  await load(['a', 'b']);
  expect(task('a').reason).toMatch('All is paused');
  await call('grant/pause', { paused: false });
  expect(task('a').reason).toMatch('Waits for memory');
  free = 2 ** 32;
  puppet.clock.advance(5000);
  await until({ a: 'working' });
  expect(task('b').reason).toMatch('backlog.max_parallel is 1');
  const outcome = { ...FAILED.outcome, cause: 'usage-limit', resetsAt: 600_000 };
  await work('a', undefined, { ...FAILED, outcome });
  await expect.poll(() => task('b').reason).toMatch('puppet is at its usage limit');
  puppet.clock.advance(600_000);
  await until({ b: 'working' });
});

test('the budget stops what runs, and a larger one or none lets the rest go on', async () => {
  const { load, begin, emit, until, record, call } = await start();
  await load(['a', 'b'], { parallel: 1, budget: { tokens: 100 } });
  await begin('a');
  await emit('a', {
    type: 'spent',
    counter: 'all',
    total: { tokens: { input: 90, output: 20 }, costUsd: null },
  });
  await until({ a: 'failed', b: 'skipped' });
  await expect.poll(() => record('a').session.link).toBe('stopped');
  await load(['a', 'b'], { budget: { tokens: 1000 } });
  await until({ a: 'failed', b: 'working' });
  await load(['c']);
  expect((await call('backlog/list'))[0].budget).toEqual({ tokens: 1000 });
  await load(['a', 'b'], { budget: {} });
  expect((await call('backlog/list'))[0].budget).toBeUndefined();
});

test('a task that is cancelled, or whose session is stopped or removed, frees its place and can be retried', async () => {
  const { puppet, load, begin, call, until, task, work } = await start();
  await load(['a', 'b', 'c', 'd'], { parallel: 1 });
  await begin('a');
  await call('backlog/cancel', { tasks: [key('a'), key('d')] });
  await call('session/stop', { session: (await begin('b')).id });
  await call('session/remove', { session: (await begin('c')).id });
  await until({ a: 'cancelled', b: 'cancelled', c: 'cancelled', d: 'cancelled' });
  await call('backlog/wait');
  expect(puppet.alerts).toEqual([]);
  for (const id of ['a', 'b', 'c', 'd']) await call('backlog/retry', key(id));
  for (const id of ['a', 'b', 'c', 'd']) await work(id);
  await until({ a: 'done', b: 'done', c: 'done', d: 'done' });
  await expect(call('backlog/retry', key('a'))).rejects.toThrow('nothing to retry');
  expect(task('a').reason).toBeNull();
});

test("after a kill none runs twice, and tasks get their loader's variables and no other's", async () => {
  const variables = { SHOP: 'one', PUPPET_KEY: 'secret' };
  const { puppet, load, work, until, task, call, sent } = await start({ variables });
  await load(['a', 'b'], { parallel: 1 });
  await call('grant/pause', { paused: true });
  await work('a');
  await puppet.restartFrom({ SHOP: 'other', BLOG: 'two' });
  await puppet.handle('grant/pause', { paused: false });
  await expect.poll(() => task('b').reason).toMatch('PUPPET_KEY went down with a supervisor');
  await call('session/resume-all');
  await work('b');
  await until({ a: 'done', b: 'done' });
  expect(sent()).toEqual(['Do a', 'Do b']);
  expect(puppet.opens.at(-1).environment).toMatchObject(variables);
  expect(puppet.opens.at(-1).environment.BLOG).toBeUndefined();
});

test('a reboot goes on by itself, and after a stop nothing starts until the person says so', async () => {
  const { puppet, load, begin, work, until, call } = await start();
  await load(['a', 'b', 'c'], { parallel: 1 });
  await begin('a');
  await puppet.shutDown('signal');
  await work('a');
  await begin('b');
  await puppet.shutDown('stop');
  await call('backlog/wait');
  await until({ a: 'done', b: 'needs-you', c: 'waiting' });
  expect((await call('session/resume-all')).map(({ name }) => name)).toEqual(['b', 'backlog night']);
  await work('b');
  await work('c');
  await call('backlog/wait');
  expect(puppet.alerts).toEqual(['finished']);
});

import { expect, test } from 'vitest';
import { atWork, HOUR, INTERRUPTED, MINUTE, REOPENED, says } from './rig.ts';

const ALL = 'turn_limit = "1m"\ncompact_at = 80\nresume_after_limit = true\noutput_limit = 20000';
const SERVER = { how: 'server', where: 'your own server', socket: '/socket' };
const LIMIT = { status: 'failed', cause: 'usage-limit', reason: 'The limit is reached.', resetsAt: 2 * HOUR };

test('a session that runs outside Reeve shows as stalled, and is otherwise left alone', async () => {
  const agent = await atWork(ALL);
  agent.store().records.save({ ...agent.now(), elsewhere: SERVER }, []);
  await agent.crash({ ...REOPENED, turn: 'running' });
  await agent.emit(says('x'.repeat(30_000)), { type: 'retrying', id: 'r', reason: 'Limit', resetsAt: HOUR });
  await agent.pass(HOUR);
  expect(agent.now()).toMatchObject({ turn: { phase: 'running' }, watch: { stalledSince: 0 } });
  await agent.emit({ type: 'context', context: { used: 90, size: 100 } });
  await agent.complete();
  await agent.emit({ type: 'turn-started' }, { type: 'turn-ended', outcome: LIMIT });
  await agent.pass(2 * HOUR);
  // Closing, once it is idle, only lets go of the person's server.
  expect(agent.received.filter(([method]) => method !== 'close')).toEqual([['send', 'Work']]);
});

/** The goal's first turn is running there. */
async function underGoal(watchdogs: string, draft = {}) {
  const agent = await atWork(watchdogs);
  await agent.complete();
  agent.store().records.save({ ...agent.now(), elsewhere: SERVER }, []);
  await agent.crash(REOPENED);
  await agent.call('goal/set', { draft: { objective: 'Fix the login', ...draft } });
  await expect.poll(agent.sending).toBeDefined();
  await agent.takeMessage();
  return agent;
}

test('under a goal, a silent turn there is interrupted and tried again', async () => {
  const agent = await underGoal('stall_after = "1m"');
  await agent.pass(MINUTE);
  expect(agent.calls('interrupt')).toHaveLength(1);
  await agent.emit(INTERRUPTED);
  await agent.pass(5000);
  expect(agent.now().goal).toMatchObject({ state: 'active', failures: 1, turns: 2 });
});

test('under a goal, runaway output there is cut, and the next turn is the person’s once the goal is paused', async () => {
  const agent = await underGoal(ALL);
  await agent.emit(says('x'.repeat(30_000)));
  await agent.emit(INTERRUPTED);
  expect(agent.now().goal).toMatchObject({ state: 'needs-you', reason: expect.stringContaining('ran away') });
  await agent.call('goal/pause', {});
  await agent.emit({ type: 'turn-started' }, says('x'.repeat(30_000), 'running', 'theirs'));
  await agent.pass(HOUR);
  expect(agent.calls('interrupt')).toHaveLength(1);
});

test('a goal there goes on when its usage limit resets', async () => {
  const agent = await underGoal(ALL);
  await agent.emit({ type: 'turn-ended', outcome: LIMIT });
  await agent.pass(2 * HOUR);
  expect(agent.now().goal).toMatchObject({ state: 'active', failures: 0, turns: 2 });
});

test('a turn there that outlasts its budget is still watched, and the person is told where to end it', async () => {
  const agent = await underGoal('', { budget: { ms: MINUTE } });
  await agent.pass(MINUTE);
  await agent.pass(MINUTE);
  expect(agent.now()).toMatchObject({
    link: 'open',
    failure: expect.stringContaining('interrupt it in your own server'),
  });
  await agent.emit(INTERRUPTED);
  expect(agent.now()).toMatchObject({ state: 'idle', goal: { state: 'exhausted' } });
});

test('the stop at a spent budget does not hit the turn that the person has begun meanwhile', async () => {
  const agent = await underGoal('', { budget: { tokens: 1 } });
  await agent.emit(
    { type: 'spent', counter: 'c', total: { tokens: { input: 5, output: 5 }, costUsd: null } },
    { type: 'turn-ended', outcome: { status: 'completed' } },
    { type: 'turn-started' },
  );
  expect(agent.now()).toMatchObject({ goal: { state: 'exhausted' }, turn: { phase: 'running' } });
  expect(agent.calls('interrupt')).toEqual([]);
});

import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verdictOn } from '../../src/cli/commands/wait/verdict.ts';
import { runs } from '../rig/agent-events.ts';
import { atWork, delta, HOUR, INTERRUPTED, MINUTE, REOPENED, says } from './rig.ts';

const ANSWERED = { type: 'request-closed', key: 'k' };

test('silence shows as stalled, and a delta ends that', async () => {
  const agent = await atWork();
  await agent.emit(says(''));
  await agent.pass(9 * MINUTE);
  await agent.emit(delta('a'));
  await agent.pass(9 * MINUTE);
  expect(agent.now().watch?.stalledSince).toBeUndefined();
  await agent.emit({ type: 'rate-limit', usedPercent: 5, resetsAt: null });
  await agent.pass(MINUTE);
  expect(agent.now()).toMatchObject({ state: 'working', watch: { stalledSince: 9 * MINUTE } });
  await agent.emit(delta('b'));
  expect(agent.now().watch).toEqual({});
  await agent.pass(HOUR);
  expect(agent.now().watch).toEqual({ stalledSince: 19 * MINUTE });
  await agent.complete();
  await agent.pass(HOUR);
  expect(agent.now().watch).toEqual({});
  expect(agent.calls('interrupt')).toEqual([]);
});

test('waiting for a person counts towards neither a stall nor the limit, across a restart', async () => {
  const agent = await atWork('turn_limit = "8m"');
  await agent.pass(5 * MINUTE);
  const request = runs('npm install', 'k');
  await agent.emit(request);
  await agent.pass(HOUR);
  await agent.crash(request, { ...REOPENED, turn: 'running', openRequests: ['k'] });
  await agent.pass(HOUR);
  await agent.emit(ANSWERED);
  await agent.pass(3 * MINUTE - 1);
  expect(agent.now().watch?.stalledSince).toBeUndefined();
  expect(agent.calls('interrupt')).toEqual([]);
  await agent.pass(1);
  expect(agent.calls('interrupt')).toHaveLength(1);
});

test('a turn past its limit fails only when the agent confirms, and holds the queue', async () => {
  const agent = await atWork('turn_limit = "1m"');
  await agent.call('message/send', { text: 'Next', mode: 'follow-up' });
  await agent.pass(MINUTE);
  expect(agent.now()).toMatchObject({ state: 'working', failure: null, turn: { phase: 'interrupting' } });
  await agent.emit(INTERRUPTED);
  expect(agent.now()).toMatchObject({
    state: 'failed',
    failure: 'The turn reached its limit of 1m. The turn was stopped. Retry, or stop the session.',
    lastTurn: { status: 'failed', cause: 'watchdog' },
  });
  expect(agent.record().outbox).toMatchObject([{ delivery: 'held' }]);
  await agent.call('session/retry');
  expect(agent.calls('send')).toEqual(['Work', expect.stringContaining('go on from there')]);
});

test('a turn that finishes as its limit passes has completed', async () => {
  const agent = await atWork('turn_limit = "1m"');
  await agent.pass(MINUTE);
  await agent.complete();
  expect(agent.now()).toMatchObject({ state: 'idle', unread: true, lastTurn: { status: 'completed' } });
});

test('a stop that is not confirmed is said, and cannot be retried', async () => {
  const agent = await atWork('turn_limit = "1m"');
  await agent.pass(2 * MINUTE);
  expect(agent.now().failure).toContain('did not confirm the stop');
  expect(agent.alerts).toEqual(['failed']);
  expect(verdictOn(agent.record())).toEqual([1, expect.stringContaining('did not confirm the stop')]);
  await expect(agent.call('session/retry')).rejects.toThrow('may still be running');
  await agent.call('session/stop');
  expect(agent.now()).toMatchObject({ state: 'stopped', turn: null, failure: null });
});

test('a change to the limits holds from the next turn, whatever the running one waits for', async () => {
  const agent = await atWork('turn_limit = "1h"');
  writeFileSync(agent.paths.config, '[watchdogs]\nturn_limit = "1m"');
  await agent.emit(runs('make'), { type: 'request-closed', key: 'k' });
  await agent.pass(2 * MINUTE);
  expect(agent.calls('interrupt')).toEqual([]);

  await agent.complete();
  await agent.nextTurn();
  await agent.pass(MINUTE);
  expect(agent.calls('interrupt')).toHaveLength(1);
});

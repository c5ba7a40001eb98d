import { expect, test } from 'vitest';
import { verdictOn } from '../../src/cli/commands/wait/verdict.ts';
import { formatMoment } from '../../src/model/format.ts';
import { resetTimeIn } from '../../src/supervisor/runtime/reset-time.ts';
import { atWork, HOUR, INTERRUPTED, MINUTE, REOPENED } from './rig.ts';

const OPTED_IN = 'resume_after_limit = true';
const limited = (resetsAt: number | null, usedPercent = 100) => [
  { type: 'rate-limit', usedPercent, resetsAt },
  {
    type: 'turn-ended',
    outcome: { status: 'failed', cause: 'usage-limit', reason: 'The limit is reached.' },
  },
];

test('a limit that resets in an hour is resumed once, although the supervisor restarts', async () => {
  const agent = await atWork(OPTED_IN);
  await agent.call('message/send', { text: 'Next', mode: 'follow-up' });
  await agent.emit(...limited(HOUR));
  await agent.crash(REOPENED);
  await agent.pass(HOUR - 1);
  const words = `The limit is reached. It resets at ${formatMoment(HOUR)}. Reeve goes on then.`;
  expect(agent.now()).toMatchObject({ failure: words, watch: { limit: { resetsAt: HOUR, resumes: true } } });
  expect(agent.items().at(-1).text).toBe(words);
  await agent.pass(HOUR);
  expect(agent.now().watch.limit).toBeUndefined();
  await agent.takeMessage();
  await agent.complete();
  expect(agent.calls('send')).toEqual(['Work', expect.stringContaining('go on from there'), 'Next']);
});

const goal = (ms: number) => (agent) =>
  agent.call('goal/set', { draft: { objective: 'Fix', budget: { ms } } });
const nothing = () => {};

test('a goal waits for the reset, and goes on', async () => {
  const agent = await atWork(OPTED_IN);
  await goal(8 * HOUR)(agent);
  await agent.emit(...limited(HOUR));
  expect([agent.now().goal.state, verdictOn(agent.record())]).toEqual(['active', null]);
  await agent.pass(2 * HOUR);
  expect(agent.calls('send')).toHaveLength(2);
});

test('a goal that ended before the turn does not keep it from going on', async () => {
  const agent = await atWork(OPTED_IN);
  await goal(MINUTE)(agent);
  await agent.pass(MINUTE);
  await agent.emit(INTERRUPTED);
  await agent.pass(MINUTE);
  await agent.nextTurn();
  await agent.emit(...limited(HOUR));
  await agent.pass(HOUR);
  expect(agent.calls('send')).toEqual(['Work', 'More', expect.stringContaining('go on from there')]);
});

test.each([
  ['without the opt-in', '', nothing, nothing],
  ['while everything is paused', OPTED_IN, nothing, (agent) => agent.handle('grant/pause', { paused: true })],
  ['in a stopped session', OPTED_IN, nothing, (agent) => agent.call('session/stop')],
  ['after an interrupt', OPTED_IN, nothing, (agent) => agent.call('session/interrupt')],
  ['for a paused goal', OPTED_IN, goal(8 * HOUR), (agent) => agent.call('goal/pause')],
  ["past the goal's deadline", OPTED_IN, goal(30 * MINUTE), nothing],
])('there is no resume %s', async (_, config, before, after) => {
  const agent = await atWork(config);
  await before(agent);
  await agent.emit(...limited(HOUR));
  await after(agent);
  await agent.crash(REOPENED);
  await agent.pass(2 * HOUR);
  expect(agent.calls('send')).toEqual(['Work']);
  expect(agent.now().watch.limit).toBeUndefined();
  expect(agent.now().failure ?? '').not.toContain('goes on');
});

test('the reset of a window that is not full is not taken for that of the limit', async () => {
  const agent = await atWork(OPTED_IN);
  await agent.emit(...limited(HOUR, 41));
  expect(agent.now().watch.limit).toEqual({ resetsAt: null, resumes: false });
  expect(agent.now().failure).toContain('no reset time');
  await agent.nextTurn();
  expect(agent.now().watch.limit).toBeUndefined();
});

test('a limit that never really resets is resumed five times', async () => {
  const agent = await atWork(OPTED_IN);
  while (agent.now().turn) {
    await agent.emit(...limited(agent.clock.now() + MINUTE));
    await agent.pass(MINUTE);
    if (agent.sending()) await agent.takeMessage();
  }
  expect(agent.calls('send')).toHaveLength(6);
});

test('an agent that would sit out a long limit by itself is stopped, and parked like any other', async () => {
  const agent = await atWork();
  const retrying = (resetsAt: number) => ({ type: 'retrying', id: 'r', reason: 'Limit.', resetsAt });
  await agent.emit(retrying(MINUTE));
  expect(agent.calls('interrupt')).toEqual([]);
  await agent.emit(retrying(HOUR), INTERRUPTED);
  expect(agent.now()).toMatchObject({
    lastTurn: { cause: 'usage-limit' },
    watch: { limit: { resetsAt: HOUR } },
  });
});

test('no resume is promised while a message is uncertain', async () => {
  const agent = await atWork(OPTED_IN);
  await agent.call('message/send', { text: 'Also', mode: 'steer' });
  await agent.emit(...limited(HOUR), { type: 'undelivered', message: agent.sending().id, cause: 'unknown' });
  expect(agent.now().watch.limit.resumes).toBe(false);
  expect(agent.now().failure).not.toContain('goes on');
});

const NOON = new Date(2030, 0, 2, 12).getTime();
test.each([
  ['It resets at 2030-01-02T15:00:00Z.', Date.UTC(2030, 0, 2, 15)],
  ['Try again in 2 hours and 5 minutes.', NOON + 125 * MINUTE],
  ['Your quota will reset after 1h30m10s', NOON + 90 * MINUTE + 10_000],
  ['(or try again at 3:05 PM).', NOON + 186 * MINUTE],
  ['Try again at Jan 3rd, 2030 12:00 PM.', NOON + 24 * HOUR + MINUTE],
  ['It resets at 3:05 PM (Asia/Tokyo)', undefined],
  ['Try again in 3 months', undefined],
])('the reset time is read from "%s"', (words, time) => {
  expect(resetTimeIn(words, NOON)).toBe(time);
});

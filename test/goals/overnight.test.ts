/** What can befall a goal while nobody watches. */
import { expect, test } from 'vitest';
import { decideGoal } from '../../src/supervisor/goals/policy/decide.ts';
import { check, startGoal, startWithoutGoal } from './rig.ts';

const HOUR = 3_600_000;
const STARTED = { type: 'turn-started' };
const failed = (cause) => ({ type: 'turn-ended', outcome: { status: 'failed', reason: 'It broke.', cause } });
const spent = (input) => ({
  type: 'spent',
  counter: 'c',
  total: { tokens: { input, output: 0 }, costUsd: null },
});

test('an agent that only announces its steps is not verified by a check that has always passed', async () => {
  const rig = await startGoal({ criteria: [check('true')] });
  for (let turn = 0; turn < 3; turn += 1) await rig.turn('I will start by reading the parser.');
  await rig.until({ state: 'paused', turns: 3, reason: expect.stringContaining('has not said done') });
});

test('a pause during the review has the checks run again', async () => {
  const rig = await startGoal({ criteria: [check('true'), { type: 'statement', text: 'It is tidy' }] });
  const paused = { ...rig.goal(), state: 'paused', phase: { type: 'review' } };
  expect(decideGoal(paused, { type: 'resumed' }, 0).phase).toEqual({ type: 'checks' });
});

test('resuming accepts only the pinned file that the goal is blocked on', async () => {
  const rig = await startWithoutGoal();
  const blockedOn = (name) => rig.until({ state: 'needs-you', reason: expect.stringContaining(name) });
  for (const name of ['one.sh', 'two.sh']) rig.write(name, 'exit 1');
  await rig.set({ criteria: [check('sh one.sh && sh two.sh')], pins: ['one.sh', 'two.sh'] });
  await rig.begin();
  for (const name of ['one.sh', 'two.sh']) rig.write(name, 'exit 0');
  await rig.call('goal/pause');
  await rig.end('GOAL: done');
  await rig.call('goal/resume');
  await blockedOn('one.sh');
  await rig.call('goal/pause');
  await rig.call('goal/resume');
  await blockedOn('one.sh');
  await rig.call('goal/resume');
  await blockedOn('two.sh');
  await rig.call('goal/resume');
  await rig.until({ state: 'verified' });
});

test('a budget interrupts the turn that a pause let go on', async () => {
  const rig = await startGoal({ budget: { tokens: 100 } });
  await rig.begin();
  await rig.call('goal/pause');
  await rig.emit(spent(100));
  expect([rig.goal().state, rig.received.at(-1)]).toEqual(['exhausted', ['interrupt']]);
});

test('an agent that works on past its budget is closed', async () => {
  const rig = await startGoal({ budget: { tokens: 100 } });
  await rig.begin();
  await rig.emit(spent(100));
  rig.clock.advance(30_000);
  await expect.poll(() => rig.received.slice(-2)).toEqual([['interrupt'], ['close']]);
  expect(rig.record().session).toMatchObject({
    state: 'idle',
    activity: expect.stringMatching(/^Goal exhausted/),
  });
});

test('a goal whose time runs out while it waits still says what it waited for', async () => {
  const rig = await startGoal();
  await rig.turn('GOAL: blocked: which database?');
  rig.clock.advance(8 * HOUR);
  expect(rig.goal().reason).toBe('Its time is up. It had stopped: The agent is blocked: which database?');
});

test('a follow-up that a failed turn held goes first when the goal tries again', async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.call('message/send', { text: 'Mine', mode: 'follow-up' });
  await rig.emit(failed('server-error'));
  expect([rig.goal().state, rig.sent().length]).toEqual(['active', 1]);
  rig.clock.advance(5000);
  await expect.poll(() => rig.sent().slice(1)).toEqual(['Mine']);
});

test('a compaction that fails does not strand it', async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.emit(failed('out-of-context'));
  expect(rig.received.at(-1)).toEqual(['compact']);
  await rig.emit(STARTED, failed('server-error'));
  rig.clock.advance(5000);
  await rig.begin();
  await rig.call('session/compact');
  await rig.call('message/send', { text: 'Mine', mode: 'follow-up' });
  await rig.end();
  await rig.emit(STARTED, failed('other'));
  expect([rig.goal().state, rig.sent().at(-1), rig.alerts]).toEqual(['active', 'Mine', []]);
});

test('the checks wait for a sub-agent that outlasts its turn', async () => {
  const rig = await startGoal({ criteria: [check('test -e late')] });
  await rig.begin();
  await rig.emit({ type: 'subagents', working: 1 });
  await rig.end('GOAL: done');
  rig.write('late', '');
  await rig.emit({ type: 'subagents', working: 0 });
  await rig.until({ state: 'verified', turns: 1 });
});

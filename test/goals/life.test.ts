import { expect, test } from 'vitest';
import { OPENED } from '../rig/agent-events.ts';
import { check, startGoal, startWithoutGoal } from './rig.ts';

const failed = (cause) => ({ type: 'turn-ended', outcome: { status: 'failed', reason: 'It broke.', cause } });
const spent = (input, costUsd = null) => ({
  type: 'spent',
  counter: 'c',
  total: { tokens: { input, output: 0 }, costUsd },
});
const command = (key, text) => ({
  type: 'request',
  request: {
    key,
    subagent: null,
    blocking: true,
    content: { kind: 'command', command: text, cwd: '/', reason: null, extras: [] },
  },
});

test("with no criteria, the agent's word makes it reported-done, and the person is called once", async () => {
  const rig = await startGoal();
  await rig.turn('Next I will look at the parser.');
  await rig.turn('GOAL: done');
  await rig.until({ state: 'reported-done', turns: 2 });
  expect([rig.record().session.state, rig.alerts]).toEqual(['idle', ['finished']]);
  expect(await rig.call('message/history')).toEqual([]);
});

test('a turn that only announces its next step is continued, although the check has always passed', async () => {
  const rig = await startGoal({ criteria: [check('true')] });
  await rig.begin();
  rig.write('one.txt', '1');
  await rig.end('Next I will do the second module.');
  await rig.turn('GOAL: done');
  await rig.until({ state: 'verified', turns: 2 });
});

test('the activity is marked as telling of the goal, until there is another', async () => {
  const rig = await startGoal();
  await rig.turn('GOAL: done');
  await rig.until({ state: 'reported-done' });
  expect(rig.record().session.activityCause).toBe('goal');
  await rig.call('message/send', { text: 'Thanks', mode: 'follow-up' });
  await rig.turn('You are welcome.');
  expect(rig.record().session.activity).toContain('You are welcome.');
  expect(rig.record().session.activityCause).toBeUndefined();
});

test('blocked needs the person, and their answer lets the goal go on', async () => {
  const rig = await startGoal();
  await rig.turn('GOAL: blocked: which database?');
  expect(rig.goal()).toMatchObject({ state: 'needs-you', reason: 'The agent is blocked: which database?' });
  expect([rig.record().session.state, rig.alerts, rig.sent().length]).toEqual([
    'needs-you',
    ['needs-you'],
    1,
  ]);
  await rig.call('message/send', { text: 'Postgres', mode: 'steer' });
  expect([rig.goal().state, rig.sent()[1]]).toEqual(['active', 'Postgres']);
});

test("the person's messages go first, and an open request makes the goal need them", async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.call('message/send', { text: 'Mine', mode: 'follow-up' });
  await rig.emit(command('r', 'rm x'));
  expect(rig.goal().state).toBe('needs-you');
  await rig.call('request/decide', { request: rig.record().requests[0].id, decision: { type: 'deny' } });
  expect(rig.goal().state).toBe('active');
  await rig.end();
  await rig.turn();
  await expect.poll(() => rig.sent().slice(1)).toEqual(['Mine', expect.stringContaining('not met yet')]);
});

test('a turn that was running when the goal was set cannot report it done', async () => {
  const rig = await startWithoutGoal();
  await rig.call('message/send', { text: 'Earlier', mode: 'steer' });
  await rig.begin();
  await rig.set();
  await rig.end('Done.');
  expect([rig.goal().state, rig.goal().turns, rig.sent()[1]]).toEqual([
    'active',
    1,
    expect.stringContaining('Fix the login'),
  ]);
});

test('an interrupt pauses it, during a check too, which is ended', async () => {
  const rig = await startGoal({ criteria: [check('test -e go || sleep 600')] });
  await rig.turn('GOAL: done');
  await rig.call('session/interrupt');
  expect([rig.goal().state, rig.record().session.state]).toEqual(['paused', 'idle']);
  rig.write('go', '');
  await rig.call('goal/resume');
  await rig.until({ state: 'verified', turns: 1 });
});

test('the pause of everything holds it, and lifts only itself', async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.handle('grant/pause', { paused: true });
  await rig.end();
  expect([rig.goal().state, rig.sent().length]).toEqual(['paused', 1]);
  await rig.handle('grant/pause', { paused: false });
  await rig.begin();
  await rig.call('goal/pause');
  await rig.handle('grant/pause', { paused: true });
  await rig.handle('grant/pause', { paused: false });
  expect(rig.goal()).toMatchObject({ state: 'paused', reason: 'You paused it.' });
});

test('what a check writes is no progress, and a new exit code is', async () => {
  const rig = await startGoal({
    criteria: [check('echo x >> log; test $(wc -l < log) -ge 2 && exit 2; exit 1')],
  });
  for (let turn = 0; turn < 5; turn += 1) await rig.turn();
  await rig.until({ state: 'paused', turns: 5, reason: expect.stringContaining('3 turns in a row') });
});

test('a check that leaves a process behind is over when it exits, with all of its output', async () => {
  const rig = await startGoal({ criteria: [check('sleep 600 & seq 20000 > /dev/stdout')] });
  await rig.turn('GOAL: done');
  await rig.until({ state: 'verified', results: [{ evidence: expect.stringMatching(/^1\n.*\n20000\n$/s) }] });
});

test('a check that outlasts its limit fails, with what it had printed', async () => {
  const rig = await startGoal({
    criteria: [check('echo begun; touch running; sleep 600')],
    checkLimitMs: 1000,
  });
  await rig.turn('GOAL: done');
  await expect.poll(() => rig.call('file/complete', { typed: 'running' })).toEqual(['running']);
  rig.clock.advance(1000);
  await expect.poll(() => rig.sent()[1]).toMatch(/ran out of time.*begun/s);
});

test('a changed pin keeps the checks from running until the person accepts it', async () => {
  const rig = await startWithoutGoal();
  rig.write('check.sh', 'exit 1');
  const draft = { objective: 'Pass', criteria: [check('sh check.sh')] };
  expect(await rig.call('goal/preview', { draft })).toEqual({
    sandboxed: false,
    proposedPins: ['check.sh'],
    variables: { taken: [], passedOver: [] },
  });
  await rig.set({ ...draft, pins: ['check.sh'] });
  rig.write('check.sh', 'exit 0');
  await rig.turn('GOAL: done');
  await rig.until({
    state: 'needs-you',
    reason: expect.stringContaining('check.sh has changed'),
    results: [],
  });
  await rig.call('goal/resume');
  await rig.until({ state: 'verified' });
});

test.each([
  ['tokens', { tokens: 100 }, (rig) => rig.emit(spent(100))],
  ['money', { usd: 1 }, (rig) => rig.emit(spent(5, 1.25))],
  ['time', { ms: 60_000 }, (rig) => rig.clock.advance(60_000)],
])('its budget of %s interrupts the running turn', async (_, budget, spend) => {
  const rig = await startGoal({ budget }, { cost: true });
  await rig.begin();
  await spend(rig);
  await rig.emit({ type: 'turn-ended', outcome: { status: 'interrupted' } });
  expect([rig.goal().state, rig.received.at(-1), rig.alerts]).toEqual([
    'exhausted',
    ['interrupt'],
    ['finished'],
  ]);
  expect(rig.record().session.activity).toMatch(/^Goal exhausted/);
});

test('failed turns are tried again after a growing wait, until their budget is spent', async () => {
  const rig = await startGoal({ budget: { failures: 3 } });
  for (const wait of [5000, 20_000]) {
    await rig.begin();
    await rig.emit(failed('server-error'));
    rig.clock.advance(wait - 1);
    expect([rig.record().session.state, rig.record().outbox, rig.alerts]).toEqual(['working', [], []]);
    rig.clock.advance(1);
  }
  await rig.begin();
  await rig.emit(failed('server-error'));
  expect([rig.goal().state, rig.record().session.state]).toEqual(['exhausted', 'failed']);
});

test('a refused login and an uncertain message wait for the person', async () => {
  const refused = await startGoal();
  await refused.begin();
  await refused.emit(failed('logged-out'));
  const unsure = await startGoal();
  await unsure.emit(
    { type: 'undelivered', message: unsure.record().outbox[0].id, cause: 'unknown' },
    failed('other'),
  );
  for (const rig of [refused, unsure]) {
    rig.clock.advance(3_600_000);
    expect([rig.goal().state, rig.sent().length]).toEqual(['needs-you', 1]);
  }
});

test('a model without a price pauses a goal with a budget in dollars', async () => {
  const rig = await startGoal({ budget: { usd: 5 } }, { cost: true });
  await rig.begin();
  await rig.emit(spent(10));
  expect(rig.goal()).toMatchObject({ state: 'paused', reason: expect.stringContaining('no cost') });
});

test("an agent's own cap is set to what is left, and lifted afterwards", async () => {
  const rig = await startGoal({ budget: { usd: 5 } }, { cost: true, spendCap: true });
  await rig.begin();
  await rig.emit(spent(10, 2));
  await rig.crash({ ...OPENED, turn: { status: 'completed' } });
  await rig.turn('GOAL: done');
  await rig.until({ state: 'reported-done' });
  await rig.call('message/send', { text: 'More', mode: 'steer' });
  expect(rig.opens.map(({ spendCapUsd }) => spendCapUsd)).toEqual([undefined, 5, 3, undefined]);
});

test('after a compaction the next message restates the goal, once', async () => {
  const rig = await startGoal({ criteria: [check('true')] });
  await rig.begin();
  await rig.emit({ type: 'compacted', before: null, after: null });
  await rig.call('message/send', { text: 'First', mode: 'steer' });
  await rig.call('message/send', { text: 'Second', mode: 'steer' });
  const steers = rig.received.filter(([method]) => method === 'steer').map(([, text]) => text);
  expect(steers).toEqual([expect.stringMatching(/Objective: Fix the login.*First$/s), 'Second']);
});

test('clearing the context pauses the goal, which is stated afresh once it is resumed', async () => {
  const rig = await startGoal({ criteria: [check('true')] });
  await rig.emit({ type: 'identified', agentSessionId: 'first' });
  await rig.begin();
  await rig.call('session/clear');
  expect(rig.goal()).toMatchObject({ state: 'paused', reason: 'The context was cleared.', briefed: false });
  await rig.call('goal/resume');
  await rig.emit(OPENED);
  expect(rig.sent()).toEqual(Array(2).fill(expect.stringContaining('Objective: Fix the login')));
});

test('a crash during the checks runs them again, with the counts and the deadline as they were', async () => {
  const rig = await startGoal({ criteria: [check('false')], budget: { ms: 60_000 } });
  await rig.begin();
  await rig.emit(spent(70));
  await rig.end();
  await rig.crash(OPENED);
  await rig.begin();
  expect([rig.sent().length, rig.goal().turns, rig.goal().spent.tokens.input]).toEqual([2, 2, 70]);
  rig.clock.advance(60_000);
  expect(rig.goal().state).toBe('exhausted');
});

test('a turn that went down with the supervisor counts as failed, and the goal goes on', async () => {
  const rig = await startGoal();
  await rig.begin();
  await rig.crash({ ...OPENED, turn: { status: 'interrupted' } });
  rig.clock.advance(5000);
  await rig.begin();
  expect(rig.goal()).toMatchObject({ state: 'active', turns: 2, failures: 1 });
});

test('its grants decide requests, and end with it', async () => {
  const rig = await startGoal({ grants: [{ cover: { type: 'tool', tool: 'fetch' }, uses: 5 }] });
  await rig.begin();
  const content = { kind: 'tool', tool: 'fetch', input: '', reason: null, extras: [] };
  await rig.emit({ type: 'request', request: { key: 'k', subagent: null, blocking: true, content } });
  await rig.end('GOAL: done');
  await expect
    .poll(() => rig.overview().grants)
    .toMatchObject([{ usesLeft: 4, ended: { why: 'its goal ended' } }]);
});

test('new work names the finished goal, which is archived with its evidence', async () => {
  const rig = await startGoal({ criteria: [check('echo fine')] });
  await expect(rig.set()).rejects.toThrow('not finished. Clear it first');
  await rig.turn('GOAL: done');
  await rig.until({ state: 'verified' });
  const { id } = rig.goal();
  await expect(rig.set()).rejects.toThrow(`follows it: ${id}`);
  await rig.set({ follows: id });
  expect(rig.goal()).toMatchObject({ state: 'active', follows: id });
  await rig.call('goal/clear');
  expect(await rig.call('goal/archive')).toMatchObject([
    { id, results: [{ evidence: 'fine\n' }] },
    { state: 'cleared' },
  ]);
});

test.each([
  [{ objective: ' ' }, 'objective: this is empty'],
  [{ criteria: [check('CI=1 no-such-program --all')] }, 'check: there is no command `no-such-program`'],
  [{ criteria: [check('./missing.sh && true')] }, 'check: there is no command `./missing.sh`'],
  [{ criteria: [check('echo "open')] }, 'does not parse'],
  [{ budget: { turns: 0 } }, 'budget-turns: give a whole number'],
  [{ budget: { tokens: -5 } }, 'budget-tokens: give a whole number'],
  [{ budget: { ms: 0 } }, 'for: give a time from 1s'],
  [{ budget: { usd: 5 } }, 'budget-usd: puppet reports no cost'],
  [{ pins: ['nothing.txt'] }, 'pin: '],
  [{ criteria: [{ type: 'statement', text: 'x' }], reviewer: 'nobody' }, 'reviewer: There is no agent'],
  [{ grants: [{ cover: { type: 'tool', tool: 'fetch' } }] }, 'grant 1: uses: '],
])('%j is refused before any turn starts', async (draft, message) => {
  const rig = await startWithoutGoal();
  await expect(rig.set(draft)).rejects.toThrow(message);
  expect([rig.goal(), rig.received, rig.overview().grants]).toEqual([undefined, [], []]);
});

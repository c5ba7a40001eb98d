import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDirectories } from '../../src/config/paths.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, OPENED } from '../rig/agent-events.ts';
import { startRun, turns } from './rig.ts';

const MAKE = { cover: { type: 'command', command: 'make' }, uses: 1 };

test('a supervisor that is killed between two turns neither repeats nor drops one', async () => {
  const run = await startRun({ turns: turns('one', 'two') });
  await run.takeMessage();
  // The turn ends while no supervisor is there to begin the next.
  const item = { kind: 'text', id: 'first', subagent: null, status: 'done', text: '1' };
  await run.puppet.crash({ type: 'item', item }, { ...OPENED, turn: { status: 'completed' } });
  await run.answer('2');

  expect(await run.ended()).toMatchObject({ state: 'done', stages: [{ answer: '1' }, { answer: '2' }] });
  expect(run.sent()).toEqual(['one', 'two']);
});

test('an uncertain message needs a person however often the task is run, and counts once they send it', async () => {
  const run = await startRun();
  const [{ id: message }] = run.record().outbox;
  await run.puppet.crash({ type: 'undelivered', message, cause: 'unknown' }, OPENED);
  expect(await run.ended()).toMatchObject({ state: 'needs-you', messages: [{ delivery: 'uncertain' }] });
  run.puppet.openWith(OPENED);
  await run.start();
  expect(await run.ended()).toMatchObject({ state: 'needs-you' });
  expect(run.sent()).toEqual(['one']);

  await run.puppet.handle('message/release', { session: run.session, message });
  await run.answer('1');
  await run.start();
  expect(await run.ended()).toMatchObject({ state: 'done', answer: '1' });
  expect(run.sent()).toEqual(['one', 'one']);
});

test('a grant ends with each attempt, and comes back only with the uses that it had left', async () => {
  const grants = [{ ...MAKE, uses: 2 }];
  const run = await startRun({ grants, limitMs: 1000 });
  await run.takeMessage();
  await run.ask('a');
  run.puppet.clock.advance(1000);
  expect(await run.ended()).toMatchObject({
    state: 'timed-out',
    grants: [{ usesLeft: 1, ended: { how: 'revoked' } }],
  });

  await expect(run.start({ grants: [{ ...MAKE, uses: 3 }] })).rejects.toThrow('never refilled');
  await run.start();
  await run.takeMessage();
  await run.ask('b');
  await run.ask('c');
  expect(await run.ended()).toMatchObject({
    state: 'needs-you',
    grants: [{ usesLeft: 0 }],
    decisions: [{ by: 'grant' }, { by: 'grant' }, { decision: 'withdrawn' }],
  });
});

test('a grant that the person revoked stays so', async () => {
  const run = await startRun({ grants: [MAKE] });
  await run.puppet.handle('grant/revoke', { grant: (await run.receipt()).grants[0].id });
  await run.takeMessage();
  await run.puppet.handle('run/interrupt', { run: 'job' });
  await run.start();
  await run.takeMessage();
  await run.ask('a');

  expect(await run.ended()).toMatchObject({ state: 'needs-you', grants: [{ usesLeft: 1 }] });
});

async function startPicking() {
  const cover = { type: 'pick', answers: ['Red', 'Blue'], facts: ['The logo is red.'] };
  const run = await startRun({ grants: [{ cover, uses: 1 }] });
  await run.takeMessage();
  run.puppet.openWith({ type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') });
  const options = cover.answers.map((label) => ({ label, description: '' }));
  const flags = { typed: 'nothing', multiple: false, optional: false, secret: false };
  await run.ask('q', {
    kind: 'question',
    questions: [{ id: 'q', text: 'Which colour?', options, ...flags }],
  });
  return run;
}

test('a question whose answer a grant is picking does not end the run', async () => {
  const run = await startPicking();
  expect(await run.receipt()).toMatchObject({ state: 'running' });

  await run.end('I cannot tell.');
  expect(await run.ended()).toMatchObject({ state: 'needs-you', request: { kind: 'question' } });
});

test("without a goal, the model that picks sees the task's prompt", async () => {
  const run = await startPicking();
  expect(run.sent().at(-1)).toContain('"objective": "one"');
});

test('a pick that a crash cut off is made again', async () => {
  const run = await startPicking();
  const readOnly = { type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') };
  await run.puppet.crash(readOnly, { ...OPENED, turn: 'running', openRequests: ['q'] });
  const { session: pick } = run.puppet.opens.findLast(({ session }) => session.startsWith('pick-'));
  const text = JSON.stringify({ answer: 'Red', fact: 1, consent: false });
  await run.puppet.emitOn(
    pick,
    { type: 'item', item: { kind: 'text', id: 't', subagent: null, status: 'done', text } },
    COMPLETED,
  );

  expect(run.sent().filter((prompt) => prompt.includes('Which colour?'))).toHaveLength(2);
  expect(await run.receipt()).toMatchObject({
    state: 'running',
    decisions: [{ by: 'grant', fact: 'The logo is red.' }],
  });
});

const FAILING = {
  objective: 'Pass',
  criteria: [{ type: 'check', text: 'false' }],
  budget: { turns: 1 },
  unsandboxed: true,
};

test('a run is judged by its own goal, although its session finishes another one first', async () => {
  const run = await startRun({ goal: FAILING });
  createDirectories(run.puppet.paths);
  await run.takeMessage();
  await run.puppet.handle('goal/set', { session: run.session, draft: { objective: 'Something else' } });
  await run.end('One.');
  await run.answer('GOAL: done');
  await run.answer('GOAL: done');

  expect(await run.ended()).toMatchObject({
    state: 'failed',
    goal: { objective: 'Pass', state: 'exhausted', results: [{ passed: false }] },
  });
  expect(await run.puppet.handle('goal/archive', { session: run.session })).toMatchObject([
    { objective: 'Something else', state: 'reported-done' },
  ]);
});

test('a run fails if its goal is swapped for another, however often it is run', async () => {
  const run = await startRun({ turns: [], goal: FAILING });
  await run.takeMessage();
  await run.puppet.handle('goal/clear', { session: run.session });
  await run.puppet.handle('goal/set', { session: run.session, draft: { objective: 'Something else' } });
  await run.end('GOAL: done');
  const failed = { state: 'failed', reason: 'Its goal was cleared.', goal: { objective: 'Pass' } };
  expect(await run.ended()).toMatchObject(failed);

  await run.start();
  expect(await run.ended()).toMatchObject(failed);
});

test('a run needs a person if another goal in its session stops before its own is set', async () => {
  const run = await startRun({ goal: FAILING });
  await run.takeMessage();
  await run.puppet.handle('goal/set', { session: run.session, draft: { objective: 'Something else' } });
  await run.puppet.handle('goal/pause', { session: run.session });
  await run.end('One.');

  expect(await run.ended()).toMatchObject({
    state: 'needs-you',
    reason: expect.stringContaining('waits for another'),
    goal: null,
  });
});

test("a run's prompts are not sent to the clients with its session", async () => {
  const run = await startRun({ turns: turns('one', 'the second prompt') });
  expect(JSON.stringify(run.puppet.overview())).not.toContain('the second prompt');
});

test('the time limit outlasts the supervisor', async () => {
  const run = await startRun({ limitMs: 60_000 });
  await run.takeMessage();
  run.puppet.clock.advance(59_000);
  await run.puppet.crash({ ...OPENED, turn: 'running' });
  run.puppet.clock.advance(1000);

  expect(await run.ended()).toMatchObject({ state: 'timed-out', turns: [{ status: 'interrupted' }] });
});

test('a compaction between turns does not hide the answer', async () => {
  const run = await startRun();
  await run.takeMessage();
  await run.puppet.handle('session/compact', { session: run.session });
  await run.end('1');
  await run.end('A summary.');

  expect(await run.ended()).toMatchObject({ state: 'done', answer: '1' });
});

test('a correction that used a tool does not count, and there is no second one under the same id', async () => {
  const run = await startRun({ schema: { type: 'number' } });
  await run.takeMessage();
  await run.confirmReadOnly();
  await run.end('about seven');
  await run.takeMessage();
  await run.useTool();
  await run.end('7');
  const failed = { state: 'failed', reason: expect.stringContaining('the correction used a tool') };
  expect(await run.ended()).toMatchObject(failed);

  await run.start();
  expect(await run.ended()).toMatchObject(failed);
  expect(run.sent()).toHaveLength(2);
});

test('an agent that cannot be made read-only gets its correction all the same', async () => {
  const run = await startRun(
    { schema: { type: 'number' }, settings: { access: 'full' } },
    { enforcement: 'none' },
  );
  await run.answer('about seven');
  await run.answer('7');

  expect(await run.ended()).toMatchObject({ state: 'done', answer: '7' });
});

test('a valid text is no answer if its turn was interrupted, or went on with a tool', async () => {
  const run = await startRun({ schema: { type: 'number' } });
  await run.takeMessage();
  await run.end('7', 'interrupted');
  expect(await run.ended()).toMatchObject({ state: 'interrupted' });

  await run.start();
  await run.takeMessage();
  await run.confirmReadOnly();
  await run.emit({
    type: 'item',
    item: { kind: 'text', id: 't', subagent: null, status: 'done', text: '7' },
  });
  await run.useTool();
  await run.emit({ type: 'turn-ended', outcome: { status: 'completed' } });
  await run.answer('still none');
  expect(await run.ended()).toMatchObject({ state: 'failed', reason: expect.stringContaining('not JSON') });
  expect(run.sent().at(-1)).toContain('there was no final answer');
});

test("a goal's pins are those from before the first turn", async () => {
  const run = await startRun({ goal: { objective: 'Pass', pins: ['check.sh'] } });
  writeFileSync(join(run.puppet.cwd, 'check.sh'), 'true');
  await run.answer('I changed the check.');

  expect(await run.ended()).toMatchObject({
    state: 'needs-you',
    goal: null,
    reason: expect.stringContaining('check.sh'),
  });
});

test('a goal that was interrupted goes on under the same id, with its counts', async () => {
  const run = await startRun({ turns: [], goal: { objective: 'Pass' } });
  await run.takeMessage();
  await run.puppet.handle('run/interrupt', { run: 'job' });
  const { goal } = await run.ended();
  expect(goal).toMatchObject({ state: 'paused', turns: 1 });

  await run.start();
  await run.takeMessage();
  expect(await run.receipt()).toMatchObject({
    state: 'running',
    goal: { id: goal.id, state: 'active', turns: 2 },
  });
});

test('one id is one task, and two clients at once share it', async () => {
  const run = await startRun();
  await expect(run.start({ turns: turns('other') })).rejects.toThrow('Give this task an id of its own');

  const both = await Promise.all([run.start({ id: 'twin' }), run.start({ id: 'twin' })]);
  expect(both).toMatchObject([{ how: 'started' }, { how: 'joined', session: both[0].session }]);
});

test('removing its session ends a run, and keeps its receipt', async () => {
  const run = await startRun({ grants: [MAKE] });
  await run.takeMessage();
  await run.puppet.handle('session/remove', { session: run.session });

  expect(await run.receipt()).toMatchObject({ state: 'interrupted', turns: [{ status: 'interrupted' }] });
  await expect(run.start()).rejects.toThrow('was removed');
});

test('a stop that the agent does not confirm fails the run, and stops its session', async () => {
  const run = await startRun({}, {}, '[watchdogs]\nturn_limit = "1m"');
  await run.takeMessage();
  run.puppet.clock.advance(90_000);
  expect(await run.ended()).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('did not confirm the stop'),
  });
  expect(run.puppet.received.slice(-2)).toEqual([['interrupt'], ['close']]);
});

test('the question whether to trust a directory ends every attempt that meets it', async () => {
  const run = await startRun();
  await run.takeMessage();
  await run.puppet.handle('run/interrupt', { run: 'job' });
  run.puppet.untrusted.push('hooks');

  for (const attempts of [2, 3]) {
    await run.start();
    const receipt = await run.receipt();
    expect(receipt).toMatchObject({ state: 'needs-you', reason: expect.stringContaining('trust') });
    expect(receipt.attempts).toHaveLength(attempts);
  }
});

test("a run fails if its goal's grants cannot be given", async () => {
  const run = await startRun({ grants: [MAKE], goal: { objective: 'Pass', grants: [MAKE] } });
  const { grants } = run.puppet.supervisor();
  const [first] = grants.all;
  grants.add(Array.from({ length: LIMITS.activeGrants - 1 }, (_, index) => ({ ...first, id: `${index}` })));
  await run.answer('1');

  expect(await run.ended()).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('grants can be active'),
  });
});

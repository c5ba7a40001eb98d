/** When checkpoints are taken, and what waits for them. */
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TooLarge } from '../../src/checkpoints/survey.ts';
import { isAtRest } from '../../src/client/until.ts';
import { addHistory } from '../../src/supervisor/step/elsewhere.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { MadeUpCheckpoints } from '../rig/made-up-checkpoints.ts';
import { startPuppet } from '../rig/puppet.ts';

async function start(params = {}) {
  const checkpoints = new MadeUpCheckpoints();
  const puppet = await startPuppet({}, { checkpoints: () => checkpoints, ...params });
  const rig = {
    ...puppet,
    pending: checkpoints.pending,
    async settle(error?: Error) {
      checkpoints.pending.shift().settle(error);
      await setImmediate();
    },
    async pass(milliseconds: number) {
      puppet.clock.advance(milliseconds);
      await setImmediate();
    },
    say: (text: string, mode = 'follow-up') => puppet.call('message/send', { text, mode }),
    read: () => puppet.emit(STARTED, { type: 'delivered', message: puppet.record().session.turn.message }),
    sent: () => puppet.received.filter(([call]) => call === 'send').map(([, text]) => text),
    turns: () => puppet.store().turns.of(puppet.session),
    warnings: () => puppet.items().flatMap((item) => (item.level === 'warning' ? item.text : [])),
    session: () => puppet.record().session,
  };
  return rig;
}

/** Its first turn runs, from the second checkpoint. */
async function startAtWork() {
  const rig = await start({ text: 'One' });
  await rig.settle();
  await rig.settle();
  await rig.read();
  return rig;
}

test('a turn begins after its opening checkpoint, and the session rests after its closing one', async () => {
  const rig = await start();
  await rig.settle();
  await rig.say('One');
  expect([rig.sent(), rig.session().state]).toEqual([[], 'working']);
  await rig.settle();
  expect(rig.sent()).toEqual(['One']);

  await rig.read();
  await rig.emit(COMPLETED);
  expect([rig.session().state, isAtRest(rig.record()), rig.alerts]).toEqual(['working', false, []]);
  await rig.settle();
  expect([rig.session().state, rig.alerts]).toEqual(['idle', ['finished']]);
  expect(await rig.call('turn/list')).toMatchObject([
    { number: 1, message: 'One', isRunning: false, files: [{ path: 'checkpoint 2 to checkpoint 3' }] },
  ]);
  expect(rig.items()[0].turn).toBe(rig.turns()[0].id);
});

test('a follow-up starts from the closing checkpoint, and a compaction is no turn', async () => {
  const rig = await startAtWork();
  await rig.say('Two');
  await rig.emit(COMPLETED);
  expect(rig.sent()).toEqual(['One']);
  await rig.settle();
  expect(rig.sent()).toEqual(['One', 'Two']);
  await rig.read();
  await rig.emit(COMPLETED);
  await rig.settle();
  await rig.call('session/compact');
  await rig.emit(STARTED, COMPLETED);

  expect(rig.pending).toEqual([]);
  expect(rig.turns()).toMatchObject([{ after: 'checkpoint 3' }, { before: 'checkpoint 3' }]);
});

test('a steer does not overtake the message that waits for its checkpoint', async () => {
  const rig = await start();
  await rig.settle();
  await rig.say('One');
  await rig.say('And this', 'steer');
  await rig.settle();
  await rig.read();
  expect(rig.received).toEqual([
    ['send', 'One'],
    ['steer', 'And this'],
  ]);
});

test('a failed turn and a stopped one are closed before anyone stops waiting', async () => {
  const failure = { type: 'turn-ended', outcome: { status: 'failed', cause: 'other', reason: 'No.' } };
  for (const end of [(rig) => rig.emit(failure), (rig) => rig.call('session/stop')]) {
    const rig = await startAtWork();
    await end(rig);
    expect(isAtRest(rig.record())).toBe(false);
    await rig.settle();
    expect([isAtRest(rig.record()), rig.turns()[0].after]).toEqual([true, 'checkpoint 3']);
  }
});

test('sub-agents that outlast a turn work within its checkpoints', async () => {
  const rig = await startAtWork();
  await rig.emit({ type: 'subagents', working: 1 }, COMPLETED);
  expect(rig.pending).toEqual([]);
  await rig.emit({ type: 'subagents', working: 0 });
  await rig.settle();
  expect(rig.turns()).toMatchObject([{ after: 'checkpoint 3' }]);
});

test('a turn that the agent begins starts from the last checkpoint, also one still under way', async () => {
  const rig = await startAtWork();
  await rig.emit(COMPLETED, STARTED);
  await rig.settle();
  await rig.emit(COMPLETED);
  await rig.settle();
  await rig.emit(STARTED);
  expect(rig.turns().map(({ message, before, spansRest }) => [message, before, spansRest])).toEqual([
    ['One', 'checkpoint 2', undefined],
    ['', 'checkpoint 3', undefined],
    ['', 'checkpoint 4', true],
  ]);
});

test('a turn that ended while no supervisor ran is closed by the next, and marked as in doubt', async () => {
  const rig = await startAtWork();
  await rig.crash({ ...OPENED, turn: { status: 'completed' } });
  await rig.settle();
  expect(rig.turns()).toMatchObject([{ before: 'checkpoint 2', after: 'checkpoint 3', spansRest: true }]);
});

test('a supervisor that is stopped closes the turn that it cuts', async () => {
  const rig = await startAtWork();
  const ending = rig.shutDown('stop');
  await setImmediate();
  await rig.settle();
  await ending;
  expect(rig.turns().map(({ after, spansRest }) => [after, spansRest])).toEqual([
    ['checkpoint 3', undefined],
  ]);
});

test('a slow checkpoint says why the turn waits, and can be interrupted', async () => {
  const rig = await start({ text: 'One' });
  const { activity } = rig.session();
  await rig.pass(1000);
  expect(rig.session().activity).toBe('Waits for a checkpoint of its files');
  await rig.call('session/interrupt');
  expect(rig.session()).toMatchObject({ state: 'idle', activity });
  await rig.settle();
  expect([rig.sent(), rig.record().outbox[0].delivery]).toEqual([[], 'held']);
});

test('checkpoints that hang hold the first turn for 20 s and later ones for 5 s, with one notice', async () => {
  const rig = await start({ text: 'One' });
  await rig.pass(20_000);
  await rig.read();
  await rig.emit(COMPLETED);
  expect(rig.session().state).toBe('idle');
  await rig.say('Two');
  await rig.pass(5000);
  expect(rig.sent()).toEqual(['One', 'Two']);
  expect(rig.warnings()).toEqual([expect.stringContaining('took more than 20 s')]);
});

test('a turn whose closing checkpoint fails is closed by the next that succeeds', async () => {
  const rig = await startAtWork();
  await rig.emit(COMPLETED);
  await rig.settle(new Error('The disk is full'));
  expect([rig.session().state, rig.turns()[0].whyNoCheckpoint]).toEqual(['idle', 'The disk is full.']);
  await rig.say('Two');
  await rig.settle();
  expect(rig.turns()[0]).toMatchObject({ after: 'checkpoint 4', whyNoCheckpoint: null, spansRest: true });
});

test('a directory that is too large gets one notice, and no turn waits for it again', async () => {
  const rig = await start({ text: 'One' });
  await rig.settle(new TooLarge('9 files'));
  await rig.read();
  await rig.emit(COMPLETED);
  await rig.say('Two');
  expect([rig.sent(), rig.pending]).toEqual([['One', 'Two'], []]);
  expect(rig.warnings()).toEqual([expect.stringContaining('more than 9 files')]);
  expect(rig.turns()[1].whyNoCheckpoint).toContain('more than 9 files');
});

test('a goal is judged only after the closing checkpoint', async () => {
  const rig = await start();
  await rig.settle();
  await rig.call('goal/set', {
    draft: { objective: 'Fix it', criteria: [{ type: 'statement', text: 'It works.' }] },
  });
  await rig.settle();
  await rig.read();
  const item = { kind: 'text', id: 'last', subagent: null, status: 'done', text: 'GOAL: done' };
  await rig.emit({ type: 'item', item }, COMPLETED);
  expect([rig.session().goal.phase.type, rig.opens.length]).toEqual(['checks', 1]);
  await rig.settle();
  await expect.poll(() => rig.opens).toHaveLength(2);
});

test('turns that were brought in are listed, and say that they have no checkpoints', async () => {
  const rig = await start();
  const said = (id, mode) => ({ kind: 'message', id, subagent: null, status: 'done', text: id, mode });
  const history = [said('One', 'follow-up'), said('And this', 'steer'), said('Two', 'follow-up')];
  for (const _ of [1, 2])
    rig
      .supervisor()
      .runner(rig.session().id)
      .apply((step) => addHistory(step, history));
  expect(rig.turns().map(({ number, message }) => `${number} ${message}`)).toEqual(['1 One', '2 Two']);
  await expect(rig.call('work/diff', { span: 2 })).rejects.toThrow('It did not run in this session');
});

test('the config turns them off', async () => {
  const rig = await start({ text: 'One', config: '[checkpoints]\nenabled = false\n' });
  expect([rig.sent(), rig.pending, rig.warnings()]).toEqual([['One'], [], []]);
  await expect(rig.call('work/diff', { span: 1 })).rejects.toThrow('checkpoints.enabled');
});

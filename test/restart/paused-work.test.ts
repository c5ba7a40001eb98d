import { describe, expect, test } from 'vitest';
import { describeGoalsAfterPause } from '../../src/model/goal-wording.ts';
import { shutDown } from '../../src/supervisor/restart/shut-down.ts';
import { startGoal, startWithoutGoal } from '../goals/rig.ts';
import { COMPLETED, OPENED, runs } from '../rig/agent-events.ts';
import { startRun, turns } from '../run/rig.ts';

const GO_ON = expect.stringContaining('Your last turn ended before it was finished');
const resumeAll = (rig) => rig.handle('session/resume-all', {});
const followUp = (rig, text) => rig.call('message/send', { text, mode: 'follow-up' });

async function startTurn() {
  const rig = await startWithoutGoal();
  await followUp(rig, 'first');
  await rig.begin();
  return rig;
}

describe.each(['signal', 'restart'])('after a %s', (how) => {
  test('a goal goes on by itself, and has used none of its failures', async () => {
    const rig = await startGoal();
    await rig.begin();
    await rig.shutDown(how);
    await rig.turn('DONE');
    expect(rig.goal()).toMatchObject({ turns: 2, failures: 0 });
    expect(rig.sent()).toHaveLength(2);
    expect(rig.record().session.pausedWork).toBeNull();
    expect(rig.alerts).toEqual([]);
  });

  test('a run goes on with the turn that was cut, in the same attempt', async () => {
    const run = await startRun({ turns: turns('one', 'two', 'three') });
    await run.answer('1');
    await run.takeMessage();
    await run.puppet.shutDown(how);
    await run.answer('2');
    await run.answer('3');
    expect(run.sent()).toEqual(['one', 'two', GO_ON, 'three']);
    expect(await run.ended()).toMatchObject({ state: 'done', answer: '3', attempts: [{ state: 'done' }] });
  });

  test('a plain turn and its follow-up wait for resume --all', async () => {
    const rig = await startTurn();
    await followUp(rig, 'second');
    await rig.shutDown(how);
    expect(rig.sent()).toEqual(['first']);
    expect(await resumeAll(rig)).toMatchObject([{ work: 'its turn and 1 message' }]);
    await rig.turn();
    await rig.turn();
    expect(rig.sent()).toEqual(['first', GO_ON, 'second']);
    expect(await resumeAll(rig)).toEqual([]);
  });
});

test('a goal goes on also if the supervisor is killed in the middle of its shutdown', async () => {
  const rig = await startGoal();
  await rig.begin();
  void shutDown(rig.supervisor(), 'signal');
  // Its remaining steps find the store closed.
  rig.supervisor().runner(rig.session).retire();
  await rig.crash(OPENED);
  await rig.begin();
  expect(rig.goal()).toMatchObject({ state: 'active', turns: 2 });
});

describe('after daemon stop', () => {
  test('a goal stays paused, also through unpause and a second stop, until resume --all', async () => {
    const rig = await startGoal();
    await rig.begin();
    await rig.shutDown('stop');
    await rig.shutDown('stop');
    await rig.handle('grant/pause', { paused: false });
    expect(rig.goal()).toMatchObject({ state: 'paused', reason: 'The supervisor was stopped.' });
    expect(describeGoalsAfterPause(rig.overview())).toMatch(/^ The goal of \S+ still waits for you\.$/);

    expect(describeGoalsAfterPause({ records: [rig.record(), rig.record()] })).toMatch(
      /goals of .* wait for/,
    );

    expect(await resumeAll(rig)).toMatchObject([{ id: rig.session, work: 'its goal' }]);
    await rig.begin();
    expect(rig.sent()).toEqual([
      expect.stringContaining('Fix the login'),
      expect.stringContaining('Fix the login'),
    ]);
    expect(describeGoalsAfterPause(rig.overview())).toBe(' 1 goal goes on.');
  });

  test.each(['before', 'after'])('a goal that the person paused %s it is left alone', async (when) => {
    const rig = await startGoal();
    await rig.begin();
    if (when === 'before') {
      await rig.call('goal/pause');
      await rig.end();
    }
    await rig.shutDown('stop');
    if (when === 'after') await rig.call('goal/pause');
    expect(await resumeAll(rig)).toEqual([]);
    expect(rig.goal().state).toBe('paused');
    expect(rig.sent()).toHaveLength(1);
  });

  test('a blocked goal is still blocked', async () => {
    const rig = await startGoal();
    await rig.turn('BLOCKED: no key');
    await rig.until({ state: 'needs-you' });
    await rig.shutDown('stop');
    await resumeAll(rig);
    expect(rig.goal()).toMatchObject({ state: 'needs-you', phase: { type: 'blocked' } });
    expect(rig.sent()).toHaveLength(1);
  });

  test('a goal that was paused with all goes on with unpause', async () => {
    const rig = await startGoal();
    await rig.begin();
    await rig.handle('grant/pause', { paused: true });
    await rig.shutDown('stop');
    await rig.handle('grant/pause', { paused: false });
    await rig.begin();
    expect(rig.goal()).toMatchObject({ state: 'active', turns: 2 });
  });

  test('a message that an interrupt had held stays held', async () => {
    const rig = await startTurn();
    await followUp(rig, 'unwanted');
    await rig.call('session/interrupt');
    await rig.shutDown('stop');
    expect(await resumeAll(rig)).toEqual([]);
    expect(rig.record().outbox).toMatchObject([{ text: 'unwanted', delivery: 'held' }]);
  });

  test.each([
    ['stopped', (rig) => rig.call('session/stop')],
    ['set to other work', (rig) => followUp(rig, 'other').then(() => rig.turn())],
  ])('a session that the person has %s since is left alone', async (_, act) => {
    const rig = await startTurn();
    await rig.shutDown('stop');
    await act(rig);
    expect(await resumeAll(rig)).toEqual([]);
    expect(rig.sent()).not.toContainEqual(GO_ON);
  });

  test('a run has its receipt, and resume --all begins its next attempt with its grants', async () => {
    const grants = [{ cover: { type: 'command', command: 'make' }, uses: 1 }];
    const run = await startRun({ turns: turns('one', 'two'), grants });
    await run.takeMessage();
    await run.puppet.shutDown('stop');
    expect(await run.receipt()).toMatchObject({
      state: 'interrupted',
      reason: 'The supervisor was stopped.',
    });

    expect(await resumeAll(run.puppet)).toMatchObject([{ id: run.session, work: 'run job' }]);
    await run.takeMessage();
    await run.ask('k');
    expect(run.puppet.received.at(-1)).toEqual(['answer', 'k', { type: 'approve' }]);
    await run.end('1');
    await run.answer('2');
    expect(run.sent()).toEqual(['one', GO_ON, 'two']);
    expect((await run.ended()).attempts).toMatchObject([{ state: 'interrupted' }, { state: 'done' }]);
  });

  test('a run that was attempted again by hand is not attempted a third time', async () => {
    const run = await startRun();
    await run.takeMessage();
    await run.puppet.shutDown('stop');
    await run.start();
    await run.answer('1');
    expect(await resumeAll(run.puppet)).toEqual([]);
  });
});

describe('while a restart waits', () => {
  async function startWaiting() {
    const rig = await startTurn();
    await followUp(rig, 'second');
    let disconnect = () => {};
    const closed = new Promise<void>((resolve) => {
      disconnect = resolve;
    });
    await rig.handle('restart/hold-turns', { held: true }, { closed });
    return { ...rig, disconnect };
  }

  test('a turn can be steered and answered, and the next one begins under the new supervisor', async () => {
    const rig = await startWaiting();
    await rig.emit(runs('make'));
    await expect(rig.handle('restart/hand-over', { now: false })).rejects.toMatchObject({ code: 'conflict' });
    await rig.call('request/decide', { request: rig.record().requests[0].id, decision: { type: 'approve' } });
    const { id } = await rig.call('message/send', { text: 'faster', mode: 'steer' });
    await rig.emit({ type: 'delivered', message: id }, COMPLETED);
    expect(rig.received.map(([method]) => method)).toEqual(['send', 'answer', 'steer']);
    expect(rig.record().session.activity).toBe("Waits for the supervisor's restart");

    await rig.shutDown('restart');
    expect(rig.sent()).toEqual(['first', 'second']);
  });

  test('the next turn begins as soon as the client that waited is gone', async () => {
    const rig = await startWaiting();
    await rig.end();
    expect(rig.sent()).toEqual(['first']);
    rig.disconnect();
    await expect.poll(rig.sent).toEqual(['first', 'second']);
  });
});

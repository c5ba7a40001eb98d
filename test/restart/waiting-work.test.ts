/** Shutdowns that meet work which waits for something, or which a watchdog is cutting. */
import { describe, expect, test } from 'vitest';
import { shutDown } from '../../src/supervisor/restart/shut-down.ts';
import { OPENED } from '../rig/agent-events.ts';
import { startRun } from '../run/rig.ts';
import { atWork, HOUR, MINUTE } from '../watchdogs/rig.ts';

const GO_ON = expect.stringContaining('go on from there');
const resumeAll = (rig) => rig.handle('session/resume-all', {});
const setGoal = (rig) => rig.call('goal/set', { draft: { objective: 'Fix', budget: { ms: 8 * HOUR } } });

test('a compaction that a restart held back is done under the next supervisor', async () => {
  const agent = await atWork();
  await agent.handle('restart/hold-turns', { held: true });
  await agent.call('session/compact');
  await agent.complete();
  expect(agent.calls('compact')).toHaveLength(0);
  await agent.shutDown('restart');
  expect(agent.calls('compact')).toHaveLength(1);
});

describe('a wait for the usage limit', () => {
  async function startWaiting(hasGoal = false) {
    const agent = await atWork('resume_after_limit = true');
    if (hasGoal) await setGoal(agent);
    await agent.call('message/send', { text: 'Next', mode: 'follow-up' });
    await agent.emit(
      { type: 'rate-limit', usedPercent: 100, resetsAt: HOUR },
      { type: 'turn-ended', outcome: { status: 'failed', cause: 'usage-limit', reason: 'No more.' } },
    );
    return agent;
  }

  test.each(['signal', 'restart'])('lasts through a %s', async (how) => {
    const agent = await startWaiting();
    await agent.shutDown(how);
    await agent.pass(HOUR);
    expect(agent.calls('send')).toEqual(['Work', GO_ON]);
  });

  test.each([
    ['its turn', false],
    ['its goal', true],
  ])('is paused by daemon stop, and resume --all takes up %s', async (work, hasGoal) => {
    const agent = await startWaiting(hasGoal);
    await agent.shutDown('stop');
    await agent.shutDown('stop');
    expect(agent.now().failure).not.toContain('goes on');
    await agent.pass(2 * HOUR);
    expect(agent.calls('send')).toEqual(['Work']);

    expect(await resumeAll(agent)).toMatchObject([{ work }]);
    await agent.takeMessage();
    await agent.complete();
    expect(agent.calls('send')).toEqual(['Work', GO_ON, expect.stringContaining('Next')]);
  });

  test('that the person calls off after daemon stop is left alone', async () => {
    const agent = await startWaiting();
    await agent.shutDown('stop');
    await agent.call('session/interrupt');
    expect(await resumeAll(agent)).toEqual([]);
  });
});

describe('while a watchdog cuts the turn', () => {
  test.each(['signal', 'stop'])('a %s does not leave its goal paused for good', async (how) => {
    const agent = await atWork('turn_limit = "1m"');
    await setGoal(agent);
    await agent.complete();
    await expect.poll(agent.sending).toBeDefined();
    await agent.takeMessage();
    await agent.pass(MINUTE);
    expect(agent.now().turn.cut).toMatchObject({ by: 'time' });
    await agent.shutDown(how);
    if (how === 'stop') await resumeAll(agent);
    expect(agent.now().goal.state).toBe('active');
    expect(agent.calls('send')).toHaveLength(3);
  });

  test('a turn that was out of time is not taken up', async () => {
    const agent = await atWork('turn_limit = "1m"');
    await agent.pass(MINUTE);
    await agent.shutDown('stop');
    expect(await resumeAll(agent)).toEqual([]);
  });
});

test('resume --all takes up a run that got its receipt only from the next supervisor', async () => {
  const run = await startRun();
  await run.takeMessage();
  const runner = run.puppet.supervisor().runner(run.session);
  // It dies between recording the stop and winding the run down.
  runner.jobs.stop();
  void shutDown(run.puppet.supervisor(), 'stop');
  await run.puppet.crash(OPENED);
  expect(await run.ended()).toMatchObject({ state: 'interrupted' });
  expect(await resumeAll(run.puppet)).toMatchObject([{ work: 'run job' }]);
  await run.answer('1');
  expect(await run.ended()).toMatchObject({ state: 'done' });
});

test.each([
  ['takes up a run in its goal', false],
  ['leaves alone a run whose goal the person had paused', true],
])('resume --all %s', async (_, isPaused) => {
  const run = await startRun({ turns: [], goal: { objective: 'Pass' }, wait: true });
  await run.takeMessage();
  if (isPaused) await run.puppet.handle('goal/pause', { session: run.session });
  await run.puppet.shutDown('stop');
  expect(await resumeAll(run.puppet)).toHaveLength(isPaused ? 0 : 1);
  expect(run.record().session.goal.state).toBe(isPaused ? 'paused' : 'active');
});

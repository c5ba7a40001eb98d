import { expect, test } from 'vitest';
import { check, startGoal, startWithoutGoal } from './rig.ts';

const HOUR = 3_600_000;
const MAKE = { cover: { type: 'command', command: 'make' }, uses: 2 };

test('an exhausted goal goes on with its counts and its grants, a day later', async () => {
  const rig = await startGoal({ criteria: [check('test -f done')], budget: { turns: 1 }, grants: [MAKE] });
  await rig.turn();
  await rig.until({ state: 'exhausted' });
  rig.clock.advance(48 * HOUR);
  await expect(rig.call('goal/extend', { budget: { tokens: 5 } })).rejects.toThrow(
    /budget-turns: this budget is spent/,
  );
  await expect(rig.call('goal/extend', { budget: { turns: -1 } })).rejects.toThrow(/whole number/);
  await rig.call('goal/extend', { budget: { turns: 2 } });
  expect(rig.goal()).toMatchObject({ state: 'active', budget: { turns: 3, ms: 56 * HOUR } });
  expect(rig.overview().grants).toMatchObject([{ ended: null, usesLeft: 2, expiresAt: 56 * HOUR }]);
  await rig.begin();
  rig.write('done', '');
  await rig.end('GOAL: done');
  await rig.until({ state: 'verified', turns: 2, reason: 'All of its criteria passed.' });
  await expect(rig.call('goal/extend')).rejects.toThrow(/ended as verified/);
});

test('with no amounts, a run that failed with its goal goes on, on the first budgets', async () => {
  const rig = await startWithoutGoal();
  const goal = { objective: 'Fix', budget: { turns: 1 } };
  const task = { id: 'night', cwd: rig.project, settings: {}, turns: [], goal, grants: [], wait: true };
  const { session } = await rig.handle('run/start', task);
  const outbox = () => rig.supervisor().runner(session).record.outbox;
  async function turn(text: string) {
    await expect.poll(() => outbox()[0]?.delivery).toBe('sent');
    await rig.emitOn(
      session,
      { type: 'turn-started' },
      { type: 'delivered', message: outbox()[0].id },
      { type: 'item', item: { kind: 'text', id: text, subagent: null, status: 'done', text } },
      { type: 'turn-ended', outcome: { status: 'completed' } },
    );
    return rig.handle('run/wait', { run: 'night' });
  }
  expect(await turn('Not yet')).toMatchObject({ state: 'failed' });
  expect(await rig.handle('goal/extend', { session })).toEqual({ run: 'night' });
  expect(await turn('GOAL: done')).toMatchObject({
    state: 'done',
    goal: { budget: { turns: 2 }, reason: expect.stringContaining('No file has changed since it was set.') },
  });
});

test('a run that ran out of time is given more', async () => {
  const rig = await startWithoutGoal();
  const turns = [{ prompt: 'Work', plan: false }];
  const task = { id: 'slow', cwd: rig.project, settings: {}, turns, grants: [], wait: true, limitMs: 1000 };
  const { session } = await rig.handle('run/start', task);
  rig.clock.advance(1000);
  expect(await rig.handle('run/wait', { run: 'slow' })).toMatchObject({ state: 'timed-out' });
  await rig.handle('goal/extend', { session, budget: { ms: HOUR } });
  expect(rig.supervisor().runner(session).record.run).toMatchObject({ ending: null, deadline: HOUR + 1000 });
});

test('a crash between a session and its run leaves no second session', async () => {
  const rig = await startWithoutGoal();
  const goal = { objective: 'Fix' };
  const task = { id: 'once', cwd: rig.project, settings: {}, turns: [], goal, grants: [], wait: true };
  const supervisor = rig.supervisor();
  const died = new Promise<void>((resolve) => {
    const add = supervisor.runners.add.bind(supervisor.runners);
    supervisor.runners.add = (runner) => {
      runner.effectsDone = () => new Promise(() => resolve());
      add(runner);
    };
  });
  void rig.handle('run/start', task);
  await died;
  await rig.restartFrom({});
  const before = rig
    .supervisor()
    .sessions()
    .map(({ id }) => id);
  const { session } = await rig.handle('run/start', task);
  expect([rig.session, session]).toEqual(before);
  expect(rig.supervisor().sessions()).toHaveLength(2);
});

test('a handoff by hand moves the goal, with what is left of its budget and grants', async () => {
  const rig = await startGoal({ criteria: [check('false')], budget: { turns: 5 }, grants: [MAKE] });
  await rig.begin();
  await rig.call('goal/pause');
  await rig.end();
  const { id } = await rig.handle('session/create', {
    cwd: rig.project,
    continues: rig.session,
    text: 'Go on',
  });
  const { goal } = rig.supervisor().runner(id).record.session;
  expect(goal).toMatchObject({ state: 'active', criteria: [check('false')], budget: { turns: 5 }, turns: 2 });
  expect(rig.goal().state).toBe('paused');
  const inForce = rig.overview().grants.filter(({ ended }) => !ended);
  expect(inForce).toMatchObject([{ session: id, goal: goal.id, usesLeft: 2 }]);
});

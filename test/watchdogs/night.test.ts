import { expect, test } from 'vitest';
import { verdictOn } from '../../src/cli/commands/wait/verdict.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';
import { atWork, HOUR, INTERRUPTED, MINUTE, REOPENED, says } from './rig.ts';

const LIMITED = {
  type: 'turn-ended',
  outcome: { status: 'failed', cause: 'usage-limit', reason: 'The limit is reached.', resetsAt: HOUR },
};
const command = (status: string) => ({
  type: 'item',
  item: {
    kind: 'command',
    id: 'make',
    subagent: null,
    status,
    text: 'make',
    output: '',
    exitCode: null,
    durationMs: null,
  },
});

async function underGoal(config = '', draft = {}) {
  const agent = await atWork(`stall_after = "5m"\n${config}`);
  await agent.call('goal/set', { draft: { objective: 'Fix the login', ...draft } });
  await agent.complete();
  await agent.takeMessage();
  return agent;
}

test('under a goal, a silent model is interrupted and tried again, until the failures are spent', async () => {
  const agent = await underGoal('', { budget: { failures: 2 } });
  await agent.pass(5 * MINUTE);
  expect(agent.calls('interrupt')).toHaveLength(1);
  await agent.emit(INTERRUPTED);
  expect(agent.now()).toMatchObject({ failure: null, goal: { state: 'active', failures: 1 } });
  expect(agent.alerts).toEqual([]);
  await agent.pass(5000);
  await agent.takeMessage();
  await agent.pass(5 * MINUTE);
  await agent.emit(INTERRUPTED);
  expect(agent.now()).toMatchObject({
    goal: { state: 'exhausted' },
    failure: expect.stringContaining('silent for 5m'),
  });
});

test('a running command is not silence, and the time counts from its end', async () => {
  const agent = await underGoal();
  await agent.emit(command('running'));
  await agent.pass(HOUR);
  await agent.emit(command('done'));
  await agent.pass(4 * MINUTE);
  expect(agent.calls('interrupt')).toEqual([]);
  await agent.pass(MINUTE);
  expect(agent.calls('interrupt')).toHaveLength(1);
});

test('a silent agent that does not even confirm the stop is closed, and started anew', async () => {
  const agent = await underGoal();
  await agent.emit(command('running'));
  await agent.complete();
  await expect.poll(agent.sending).toBeDefined();
  await agent.takeMessage();
  // The command is of the turn before.
  await agent.pass(5 * MINUTE);
  await agent.pass(30_000);
  expect(agent.calls('close')).toHaveLength(1);
  await agent.pass(5000);
  expect(agent.now()).toMatchObject({ turn: { purpose: 'work' }, goal: { state: 'active', failures: 1 } });
});

const PROFILES = `
[profiles.puppet]
agent = "puppet"
fallback = "spare"
[profiles.spare]
agent = "puppet"
model = "small"
access = "full"
fallback = "puppet"
`;
const tookOver = (agent) => expect.poll(() => agent.sending() && agent.now().profile).toBe('spare');

test('at a limit the fallback goes on with the goal, its grants and the messages, once across a crash', async () => {
  const grants = [{ cover: { type: 'command', command: 'make' }, uses: 2 }];
  const agent = await underGoal(PROFILES, { grants });
  await agent.call('message/send', { text: 'Next', mode: 'follow-up' });
  const limited = agent.emit(LIMITED);
  expect([agent.now().state, verdictOn(agent.record())]).toEqual(['working', null]);
  await agent.crash(REOPENED);
  await limited;
  await tookOver(agent);
  await agent.crash(REOPENED);
  expect(agent.now().fallbacks).toEqual([{ from: 'puppet', to: 'spare', at: 0, resetsAt: HOUR }]);
  expect(agent.opens.at(-1)).toMatchObject({
    agentSessionId: null,
    settings: { access: 'workspace', model: 'small' },
  });
  expect(agent.calls('send').slice(2)).toEqual([
    expect.stringMatching(/Take over this work.*Fix the login/s),
  ]);
  expect(agent.record().outbox.at(-1).text).toBe('Next');
  expect(agent.overview().grants).toMatchObject([{ usesLeft: 2, ended: null }]);
  expect(agent.items().filter(({ text }) => text.includes('spare takes over from puppet'))).toHaveLength(1);
});

test('fallbacks never go in a circle', async () => {
  const agent = await atWork(`resume_after_limit = true\n${PROFILES}`);
  await agent.emit(LIMITED);
  await tookOver(agent);
  await agent.takeMessage();
  expect(agent.alerts).toEqual([]);
  await agent.emit(LIMITED);
  await expect.poll(() => agent.now().failure).toMatch(/fallback, puppet, was not taken.*Reeve goes on then/);
  await agent.pass(HOUR);
  expect([agent.now().profile, agent.record().outbox.length]).toEqual(['spare', 1]);
});

test('a message that the first agent may not have read goes to the fallback, once', async () => {
  const agent = await atWork(PROFILES);
  await agent.complete();
  await agent.call('message/send', { text: 'Second', mode: 'follow-up' });
  await agent.emit({ type: 'turn-started' }, LIMITED);
  await tookOver(agent);
  expect(agent.record().outbox.map(({ text }) => text)).toEqual(['Second']);
});

test('a stop calls the fallback off', async () => {
  const agent = await atWork(PROFILES);
  const limited = agent.emit(LIMITED);
  await agent.call('session/stop');
  await limited;
  expect(agent.now()).toMatchObject({ state: 'stopped', profile: 'puppet' });
  expect(agent.now().watch.fallback).toBeUndefined();
});

test('a fallback that names nothing is refused when the session starts', async () => {
  await expect(atWork('[profiles.puppet]\nagent = "puppet"\nfallback = "pupet"')).rejects.toThrow(
    /fallback of the profile "puppet" names no agent or profile: "pupet"/,
  );
});

test('tasks go on under the fallback without losing a turn, and one that is exhausted goes on when it is extended', async () => {
  const puppet = await startPuppet(
    {},
    { config: PROFILES.replace('model = "small"', 'env = { ACCOUNT = "2" }') },
  );
  const run = { cwd: temporaryDirectory(), settings: {}, turns: [], grants: [] };
  const goal = { objective: 'Fix', budget: { turns: 1 } };
  const tasks = ['one', 'two'].map((id) => ({ id, after: [], land: 'none', run: { ...run, goal } }));
  await puppet.handle('backlog/load', { backlog: { id: 'night', parallel: 1 }, tasks });
  const task = async (index: number) => (await puppet.handle('backlog/list', {}))[0].tasks[index];
  async function turn(index: number, ...events: object[]) {
    await expect.poll(async () => (await task(index)).session).toBeTruthy();
    const { session } = await task(index);
    const outbox = () => puppet.supervisor().runner(session).record.outbox;
    await expect.poll(() => outbox()[0]?.delivery).toBe('sent');
    await puppet.emitOn(session, STARTED, { type: 'delivered', message: outbox()[0].id }, ...events);
  }
  const untilState = (index: number, state: string) =>
    expect.poll(() => task(index)).toMatchObject({ state });

  await turn(0, { type: 'rate-limit', usedPercent: 100, resetsAt: HOUR }, LIMITED);
  await turn(0, COMPLETED);
  await untilState(0, 'failed');
  await turn(1, LIMITED);
  await turn(1, says('GOAL: done', 'done'), COMPLETED);
  await untilState(1, 'done');
  await puppet.handle('goal/extend', { session: (await task(0)).session });
  await turn(0, says('GOAL: done', 'done'), COMPLETED);
  await untilState(0, 'done');
});

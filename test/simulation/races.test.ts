/** What the simulation has found, each pinned without a seed, as any change to the supervisor moves those. */
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/agents/contract.ts';
import { markDelivered } from '../../src/supervisor/step/outbox.ts';
import { runs } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { Random } from '../rig/random.ts';
import { Machine } from './machine.ts';

/** With it, no call moves or fails until the test says so. */
class Never extends Random {
  override chance(): boolean {
    return false;
  }
}

async function start() {
  const around = { random: new Never(1), note() {}, onOutgoing() {} };
  const machine = new Machine(temporaryDirectory(), temporaryDirectory(), around);
  const { id: session } = await machine.handlers['session/create']({ cwd: machine.cwd }, {});
  await setImmediate();
  const line = machine.lines.get(session);
  return {
    machine,
    line,
    agent: line.conversation,
    record: () => machine.supervisor.runner(session).record,
    deliveries: () => machine.store.records.messagesOf(session).map(({ delivery }) => delivery),
    async call(method: string, params = {}) {
      void machine.handlers[method]({ session, mode: 'follow-up', ...params }, {});
      await setImmediate();
    },
    /** Lets every call arrive and return, and every event be heard. */
    async flow() {
      for (await setImmediate(); !line.isQuiet; await setImmediate()) {
        line.deliver();
        line.advanceCall();
      }
    },
  };
}

/** The agent has the first message, and the reply is still to come. */
async function startSending() {
  const rig = await start();
  await rig.flow();
  await rig.call('message/send', { text: 'first' });
  rig.line.advanceCall();
  rig.line.deliver();
  return rig;
}

test('a session that is stopped and started while it opens sends on the last connection', async () => {
  const { call, flow, deliveries, record } = await start();
  await call('session/stop');
  await call('message/send', { text: 'first' });
  await flow();
  expect(deliveries()).toEqual(['sent']);
  expect(record().session.turn.phase).toBe('running');
});

test('an open that fails does not spoil the one that waits behind it', async () => {
  const { call, flow, line, record } = await start();
  await call('session/stop');
  await call('session/resume');
  line.failCall(new Error('It did not start.'));
  await flow();
  expect(record().session).toMatchObject({ link: 'open', failure: null });
});

test('a send that fails late does not end the turn that has read it', async () => {
  const { call, flow, line, agent, record } = await startSending();
  agent.readNext();
  line.deliver();
  await call('session/interrupt');
  line.failCall(new Error('It timed out.'));
  await flow();
  expect(record().session).toMatchObject({ turn: { phase: 'interrupting' }, failure: null });
});

test('nor is it held against the next attempt at the same message', async () => {
  const { flow, line, agent, deliveries } = await startSending();
  agent.complete();
  line.deliver();
  line.failCall(new Error('It timed out.'));
  await flow();
  expect(deliveries()).toEqual(['sent']);
});

test('a crash just after a stop leaves no message as sent', async () => {
  const { machine, call, flow, line, agent, deliveries } = await startSending();
  agent.readNext();
  await flow();
  await call('message/send', { text: 'second', mode: 'steer' });
  agent.complete();
  line.deliver();
  await call('session/stop');
  machine.crash('after the stop');
  machine.reboot();
  await flow();
  expect(deliveries()).toEqual(['delivered', 'uncertain']);
});

test('a crash while an idle agent is let go leaves no request that nobody waits for', async () => {
  const { machine, flow, line, agent, record } = await start();
  await flow();
  machine.clock.advance(20 * 60_000);
  agent.raise(runs('ls').request);
  line.deliver();
  machine.crash('before the close');
  machine.reboot();
  await flow();
  expect(record().requests).toEqual([]);
});

test('a send that is refused does not end a turn that the agent began by itself, and is yet to stop', async () => {
  const { call, flow, line, agent, record, deliveries } = await start();
  await flow();
  await call('message/send', { text: 'first' });
  await call('session/interrupt');
  agent.startTurn();
  line.deliver();
  line.failCall(new Refusal('The message is refused.'));
  await flow();
  expect(deliveries()).toEqual(['failed']);
  expect(record().session.turn.phase).toBe('interrupting');
});

test('a refused send leaves no turn behind, though an earlier attempt has proved delivered meanwhile', async () => {
  const { call, flow, line, machine, record } = await start();
  await flow();
  await call('message/send', { text: 'first' });
  const { session, outbox } = record();
  machine.supervisor.runner(session.id).apply((step) => markDelivered(step, outbox[0].id));
  line.failCall(new Refusal('No.'));
  await flow();
  expect(record().session).toMatchObject({ turn: null, failure: 'No.' });
});

test('of two changes that the agent refuses together, neither passes for done', async () => {
  const { machine, flow, line, record } = await start();
  await flow();
  const set = (settings: object) =>
    machine.handlers['session/set']({ session: record().session.id, settings }, {});
  const answers = Promise.allSettled([set({ model: 'unknown' }), set({ access: 'read-only' })]);
  await setImmediate();
  line.failCall(new Refusal('There is no such model.'));
  await flow();
  expect((await answers).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(record().session.settings).toEqual({});
});

test.each([
  ['fork', 'session/fork', (session: string) => ({ session, agent: 'child-waits' })],
  ['successor', 'session/create', (session: string, cwd: string) => ({ continues: session, cwd })],
] as const)('no crash leaves a %s without the denials of its original', async (_, method, paramsFor) => {
  let made = 0;
  for (const moment of [1, 2, 3, 4, 5, 6, 7, 8]) {
    const { machine, flow, record } = await start();
    await flow();
    const { id } = record().session;
    const denial = { cover: { type: 'command', command: 'make' }, deny: true, always: true, session: id };
    await machine.call('grant/add', denial, 'deny', () => {});
    machine.crashAt = machine.moments + moment;
    await machine.call(method, paramsFor(id, machine.cwd), 'make', () => {});
    machine.reboot();
    for (const { session } of machine.view.records.filter(({ session }) => session.id !== id)) {
      expect(machine.view.grants).toContainEqual(
        expect.objectContaining({ session: session.id, deny: true }),
      );
      made += 1;
    }
  }
  expect(made).toBeGreaterThan(0);
});

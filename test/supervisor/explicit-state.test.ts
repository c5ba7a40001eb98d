import { expect, test, vi } from 'vitest';
import { Problem } from '../../src/model/problem.ts';
import { AgentLink } from '../../src/supervisor/runtime/agent-link.ts';
import { snapshotsOf } from '../../src/supervisor/snapshots.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const says = (id: string, status = 'done') => ({
  type: 'item',
  item: { kind: 'text', id, subagent: null, status, text: id },
});

test('each item names the turn in which it began', async () => {
  const puppet = await startPuppet();
  await puppet.emit(says('before'));
  const { id: message } = await puppet.call('message/send', { text: 'one', mode: 'follow-up' });
  await puppet.emit(STARTED, { type: 'delivered', message }, says('late', 'running'), COMPLETED);
  const first = puppet.record().session.lastTurn.id;
  await puppet.emit(STARTED, says('late'), says('unasked'));
  const second = puppet.record().session.turn.id;
  await puppet.crash({ ...OPENED, turn: 'running' });

  expect(first).not.toBe(second);
  expect(puppet.items().map(({ text, turn }) => [text, turn])).toEqual([
    ['before', undefined],
    ['one', first],
    ['late', first],
    ['unasked', second],
  ]);
});

test('counting the sessions leaves the dormant ones in the store', async () => {
  const puppet = await startPuppet();
  await puppet.call('session/stop');
  await puppet.handle('session/create', { cwd: puppet.cwd });
  await puppet.crash(OPENED);
  const supervisor = puppet.supervisor();

  expect(snapshotsOf(supervisor).counts()).toMatchObject({ idle: 1, stopped: 1, requests: 0 });
  expect(supervisor.runners.awake()).toHaveLength(1);
});

test('a session stays awake for as long as a job is due', async () => {
  const puppet = await startPuppet();
  await puppet.call('goal/set', { draft: { objective: 'Fix', budget: { ms: 60_000 } } });
  await puppet.call('session/stop');
  for (const { id } of puppet.record().outbox) await puppet.call('message/remove', { message: id });
  const isDormant = () => puppet.store().records.list()[0].dormantState !== null;
  expect(isDormant()).toBe(false);

  puppet.clock.advance(60_000);
  expect([puppet.record().session.goal.state, isDormant()]).toEqual(['exhausted', true]);
});

test.each([
  ['session/set', 'configure', { settings: { model: 'none' } }],
  ['session/stop', 'close', {}],
])(
  'a %s that failed leaves no proof, which would make its repeat a success',
  async (method, effect, params) => {
    const puppet = await startPuppet();
    const { carryOut } = AgentLink.prototype;
    const refusal = vi.spyOn(AgentLink.prototype, 'carryOut').mockImplementation(async function (each) {
      if (each.type === effect) throw new Problem('failed', 'The agent refuses.');
      return carryOut.call(this, each);
    });
    const call = () => puppet.handle(method, { session: puppet.session, ...params }, { callId: 'once' });
    await expect(call()).rejects.toThrow('The agent refuses.');
    expect(puppet.store().calls.resultOf('once')).toBeUndefined();

    refusal.mockRestore();
    await call();
    expect(puppet.store().calls.resultOf('once')).toEqual({});
  },
);

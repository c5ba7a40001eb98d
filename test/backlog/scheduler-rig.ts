/** A backlog in the real supervisor, over the puppet. The test itself does each task's work. */
import { expect } from 'vitest';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import type { startPuppet } from '../rig/puppet.ts';

export function backlogOn(puppet: Awaited<ReturnType<typeof startPuppet>>, cwd: string, environment = {}) {
  const call = (method: string, params = {}) => puppet.handle(method, params, { environment });
  const list = () => puppet.commit('backlog/list').flatMap(({ tasks }) => tasks);
  const task = (id: string) => list().find((each) => each.id === id);
  const record = (id: string) => puppet.supervisor().runners.get(task(id).session)?.record;
  const states = () => Object.fromEntries(list().map(({ id, state }) => [id, state]));

  /** Resolves once the task's agent has been sent its message, and has begun. */
  async function begin(id: string) {
    await expect.poll(() => record(id)?.session.turn?.phase, { interval: 5 }).toBe('requested');
    const { session } = task(id);
    const accepted = { type: 'delivered', message: record(id).session.turn.message };
    await puppet.emitOn(session, STARTED, accepted);
    return record(id).session;
  }

  return {
    call,
    task,
    record,
    states,
    begin,
    emit: (id: string, ...events) => puppet.emitOn(task(id).session, ...events),
    until: (wanted: object) => expect.poll(states, { interval: 5 }).toMatchObject(wanted),
    /** Each task is its id, or an object with what differs. */
    load(given: (string | object)[], terms = {}, more = {}) {
      const tasks = given
        .map((each) => (typeof each === 'string' ? { id: each } : each))
        .map(({ prompt, run, ...rest }) => {
          const turns = [{ prompt: prompt ?? `Do ${rest.id}`, plan: false }];
          return { after: [], land: 'none', ...rest, run: { cwd, settings: {}, grants: [], turns, ...run } };
        });
      return call('backlog/load', { backlog: { id: 'night', ...terms }, tasks, ...more });
    },
    async work(id: string, act = (_cwd: string) => {}, end: object = COMPLETED) {
      const session = await begin(id);
      act(session.cwd);
      await puppet.emitOn(session.id, end);
    },
  };
}

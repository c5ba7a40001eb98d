/** A parent and its children on the puppet, with the real git. The test plays each agent's part. */
import { expect } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startShop } from '../work/rig.ts';

export async function startFamily({ settings = {}, config = '', checkpoints = undefined, ...params } = {}) {
  const rig = await startShop({ config, checkpoints });
  const { puppet, add, shop } = rig;
  const recordOf = (id: string) => puppet.supervisor().runner(id).record;
  const running = new Set<string>();
  const opening = (id: string) => [
    { type: 'mode', mode: modeFrom(puppet.opens.at(-1).settings, 'model') },
    { ...OPENED, turn: running.has(id) ? 'running' : null },
  ];
  puppet.openEachWith(opening);
  let answers = 0;

  function play(id: string) {
    const record = () => recordOf(id);
    const sent = () => record().outbox.find(({ delivery }) => delivery === 'sent');
    return {
      id,
      record,
      session: () => record().session,
      files: () => rig.at(record().session.cwd),
      emit: (...events) => puppet.emitOn(id, ...events),
      /** Its turn has ended with its agent. */
      forget: () => running.delete(id),
      /** Begins the next turn, and returns the message that its model reads. */
      async reads(): Promise<string> {
        await expect.poll(sent, { timeout: 20_000 }).toBeDefined();
        const { id: message, text } = sent();
        running.add(id);
        await puppet.emitOn(id, STARTED, { type: 'delivered', message });
        return text;
      },
      async answers(text: string) {
        const item = { kind: 'text', id: `answer${++answers}`, subagent: null, status: 'done', text };
        running.delete(id);
        await puppet.emitOn(id, { type: 'item', item }, COMPLETED);
      },
    };
  }

  const own = await add('parent', { settings: { delegate: 5, ...settings }, ...params });
  const proof = () =>
    puppet.opens.findLast(({ session }) => session === own.id).profile.mcp.reeve.env.REEVE_PROOF;
  const tool = (method: string, more = {}) =>
    puppet.handle(method, { session: own.id, proof: proof(), ...more });
  const task = (id: string) =>
    puppet
      .supervisor()
      .sessions()
      .find((session) => session.parent === own.id && session.task?.id === id);
  async function child(id: string) {
    await expect.poll(() => task(id), { timeout: 20_000 }).toBeDefined();
    return play(task(id).id);
  }
  const parent = play(own.id);

  return {
    ...rig,
    parent: { ...parent, call: own.call },
    proof,
    play,
    tool,
    child,
    /** Resolves once the child has begun its first turn. */
    async delegate(id: string, wishes = {}) {
      await tool('child/start', { id, prompt: `Do ${id}`, ...wishes });
      const started = await child(id);
      await started.reads();
      return started;
    },
    async setToWork(text = 'Split the work') {
      await own.call('message/send', { text, mode: 'follow-up' });
      await parent.reads();
    },
    results: () => parent.record().outbox.filter(({ from }) => from === 'child'),
    states: async () => (await tool('child/list')).children.map(({ state }) => state),
    crash: () => puppet.restartFrom({ PATH: process.env.PATH, HOME: shop.path.replace(/\/[^/]+$/, '') }),
  };
}

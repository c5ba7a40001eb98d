/** A session with work in a worktree. The test plays both its agent and the reviewer. */
import { expect } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startShop } from '../work/rig.ts';

const READ_ONLY = { type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') };

export const says = (text: string, id = 'answer') => ({
  type: 'item',
  item: { kind: 'text', id, subagent: null, status: 'done', text },
});
export const spends = (input: number, costUsd: number | null) => ({
  type: 'spent',
  counter: 'all',
  total: { tokens: { input, output: 0 }, costUsd },
});
export const finds = (...texts: string[]) =>
  says(JSON.stringify({ findings: texts.map((text) => ({ file: 'b.txt', line: 1, text })) }));

export async function startReviewing() {
  const rig = await startShop({ config: '[landing]\nsandbox = false\n' });
  const { puppet } = rig;
  const isReviewer = (id: string) => id.startsWith('review-');
  puppet.openEachWith((id) => (isReviewer(id) ? [OPENED, READ_ONLY] : [OPENED]));
  const sent = () => puppet.received.filter(([method]) => method === 'send').map(([, text]) => String(text));
  const prompts = () => sent().filter((text) => text.includes('Review its work'));
  const recordOf = ({ id }) => puppet.supervisor().runner(id).record;
  let seen = 0;

  async function untilAsked() {
    await expect.poll(() => prompts().length).toBeGreaterThan(seen);
    seen = prompts().length;
  }

  async function beginTurn(own) {
    await expect.poll(() => recordOf(own).outbox[0]?.delivery).toBe('sent');
    await puppet.emitOn(own.id, STARTED, { type: 'delivered', message: recordOf(own).outbox[0].id });
  }

  return {
    ...rig,
    sent,
    prompts,
    recordOf,
    untilAsked,
    beginTurn,
    async withFile(name: string) {
      const own = await rig.add(name);
      own.write(`${name}.txt`, `${name}\n`);
      return own;
    },
    review: (own, wishes = {}) => own.call('review/start', { wishes: { agent: 'puppet', ...wishes } }),
    async reviewerAnswers(...events) {
      await untilAsked();
      const { session } = puppet.opens.findLast(({ session }) => isReviewer(session));
      await puppet.emitOn(session, ...events, COMPLETED);
    },
    async turn(own, work = () => {}, ...events) {
      await beginTurn(own);
      work();
      await puppet.emitOn(own.id, ...events, COMPLETED);
    },
  };
}

import { expect, test } from 'vitest';
import { atWork, HOUR, REOPENED, says } from './rig.ts';

const ALL = 'turn_limit = "1m"\ncompact_at = 80\nresume_after_limit = true\noutput_limit = 20000';
const LIMIT = { status: 'failed', cause: 'usage-limit', reason: 'The limit is reached.', resetsAt: 2 * HOUR };

test('a session that runs outside Reeve shows as stalled, and is otherwise left alone', async () => {
  const agent = await atWork(ALL);
  const elsewhere = { how: 'server', where: 'your own server', socket: '/socket' };
  agent.store().records.save({ ...agent.now(), elsewhere }, []);
  await agent.crash({ ...REOPENED, turn: 'running' });
  await agent.emit(says('x'.repeat(30_000)), { type: 'retrying', id: 'r', reason: 'Limit', resetsAt: HOUR });
  await agent.pass(HOUR);
  expect(agent.now()).toMatchObject({ turn: { phase: 'running' }, watch: { stalledSince: 0 } });
  await agent.emit({ type: 'context', context: { used: 90, size: 100 } });
  await agent.complete();
  await agent.emit({ type: 'turn-started' }, { type: 'turn-ended', outcome: LIMIT });
  await agent.pass(2 * HOUR);
  // Closing, once it is idle, only lets go of the person's server.
  expect(agent.received.filter(([method]) => method !== 'close')).toEqual([['send', 'Work']]);
});

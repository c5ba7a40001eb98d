import { expect, test } from 'vitest';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { atWork } from './rig.ts';

const filled = (used: number) => ({ type: 'context', context: { used, size: 100 } });

test('it compacts between turns, and not again until the context has been below the threshold', async () => {
  const agent = await atWork('compact_at = 80');
  await agent.emit(filled(85));
  expect(agent.calls('compact')).toHaveLength(0);
  await agent.complete();
  await agent.emit(STARTED, filled(82), COMPLETED);
  await agent.nextTurn();
  await agent.emit(filled(90), COMPLETED);
  expect(agent.calls('compact')).toHaveLength(1);

  await agent.nextTurn();
  await agent.emit(filled(20), filled(80), COMPLETED);
  expect(agent.calls('compact')).toHaveLength(2);
});

test.each([
  ['by default', '', true],
  ['on an agent that cannot', 'compact_at = 80', false],
])('there is no compaction %s', async (_, config, compact) => {
  const agent = await atWork(config, { capabilities: { compact } });
  await agent.emit(filled(99), COMPLETED);
  expect(agent.now().state).toBe('idle');
});

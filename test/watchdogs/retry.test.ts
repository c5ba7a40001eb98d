import { expect, test } from 'vitest';
import { Problem } from '../../src/model/problem.ts';
import { OPENED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';
import { atWork } from './rig.ts';

const FAILED = { type: 'turn-ended', outcome: { status: 'failed', reason: 'It broke.' } };

test('if the agent never started, a retry sends the first message and nothing else', async () => {
  const puppet = await startPuppet();
  puppet.openEachWith(() => {
    throw new Problem('failed', 'It is not logged in.');
  });
  const { id } = await puppet.handle('session/create', { cwd: puppet.cwd, text: 'First' });
  expect(puppet.overview().records[1]).toMatchObject({
    session: { state: 'failed' },
    outbox: [{ delivery: 'held' }],
  });
  puppet.openEachWith(() => [OPENED]);
  await puppet.handle('session/retry', { session: id });
  expect(puppet.overview().records[1].outbox).toMatchObject([{ text: 'First', delivery: 'sent' }]);
});

test('a read-only turn stays read-only when it is retried', async () => {
  const message = { readOnly: true, schema: { type: 'object' } };
  const agent = await atWork('', { access: 'read-only', message });
  await agent.emit(FAILED);
  await agent.call('session/retry');
  expect(agent.sending()).toMatchObject(message);
});

test('a failed compaction is retried as a compaction', async () => {
  const agent = await atWork();
  await agent.complete();
  await expect(agent.call('session/retry')).rejects.toThrow('has not failed');
  await agent.call('session/compact');
  await agent.emit(STARTED, FAILED);
  await agent.call('session/retry');
  expect(agent.received.map(([method]) => method)).toEqual(['send', 'compact', 'compact']);
});

test('an uncertain message is not replayed by a retry', async () => {
  const agent = await atWork();
  await agent.call('message/send', { text: 'Also', mode: 'steer' });
  await agent.emit({ type: 'lost', reason: 'It died.' });
  await expect(agent.call('session/retry')).rejects.toThrow('may or may not');
});

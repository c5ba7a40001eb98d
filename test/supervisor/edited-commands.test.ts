import { expect, test } from 'vitest';
import { OPENED, runs, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const ITEM = {
  kind: 'command',
  id: 'call',
  subagent: null,
  status: 'running',
  text: 'make all',
  output: '',
  exitCode: null,
  durationMs: null,
};
const ASKS = { type: 'request', request: { ...runs('make all').request, item: 'call' } };

async function asked(capabilities = { editCommand: true }) {
  const puppet = await startPuppet(capabilities);
  await puppet.emit(STARTED, { type: 'item', item: ITEM }, ASKS);
  const [{ id }] = puppet.record().requests;
  return {
    ...puppet,
    edit: (command: string) =>
      puppet.handle('request/decide', { request: id, decision: { type: 'approve', command } }),
    answers: () =>
      puppet.received.filter(([method]) => method === 'answer').map(([, , decision]) => decision),
  };
}

test('after a crash, an agent that asks again is given the edit again, and the transcript keeps it', async () => {
  const puppet = await asked();
  await puppet.edit('make test');
  await puppet.crash({ type: 'item', item: ITEM }, ASKS, { ...OPENED, turn: 'running', openRequests: ['k'] });
  expect(puppet.answers()).toEqual(Array(2).fill({ type: 'approve', command: 'make test' }));
  expect(puppet.items().filter(({ kind }) => kind === 'command')).toMatchObject([{ text: 'make test' }]);
});

test('an edit that a deny grant forbids, or that is empty, leaves the request open', async () => {
  const puppet = await asked();
  await puppet.call('grant/add', {
    deny: true,
    always: true,
    cover: { type: 'prefix', command: 'git push' },
  });
  await expect(puppet.edit('make && git push')).rejects.toThrow('A deny grant forbids');
  await expect(puppet.edit(' ')).rejects.toThrow('empty');
  expect([puppet.answers(), puppet.record().requests.length]).toEqual([[], 1]);
});

test('an agent that takes no edit is given no answer, unless the text is unchanged', async () => {
  const puppet = await asked({ editCommand: false });
  await expect(puppet.edit('make test')).rejects.toThrow('takes no edited command');
  await puppet.edit('make all');
  expect(puppet.answers()).toEqual([{ type: 'approve' }]);
});

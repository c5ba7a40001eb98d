import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { StoreFailure } from '../../src/store/failure.ts';
import { asks, COMPLETED, OPENED, runs, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const MINUTE = 60_000;
const STILL_ASKING = { ...OPENED, turn: 'running', openRequests: ['k'] };

test('a decision that was committed but never sent goes out once after a crash, without asking again', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, runs('ls'));
  puppet.commit('request/decide', { request: puppet.record().requests[0].id, decision: { type: 'approve' } });
  await puppet.crash(runs('ls'), STILL_ASKING);
  expect(puppet.received).toEqual([['answer', 'k', { type: 'approve' }]]);
  expect(puppet.record().requests).toEqual([]);
});

test('an approval is never applied to other content under the same key', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, runs('ls'));
  puppet.commit('request/decide', { request: puppet.record().requests[0].id, decision: { type: 'approve' } });
  await puppet.crash(runs('rm -r .'), STILL_ASKING);
  expect(puppet.received).toEqual([]);
  expect(puppet.record().requests).toMatchObject([{ command: 'rm -r .' }]);
});

test('a secret answer is never stored, so after a crash it is asked for again', async () => {
  const puppet = await startPuppet();
  const question = {
    id: 'q',
    text: 'Password?',
    options: [],
    typed: 'text',
    multiple: false,
    optional: false,
    secret: true,
  };
  const request = asks({ kind: 'question', questions: [question] });
  await puppet.emit(STARTED, request);
  puppet.commit('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'answer', answers: [['hunter2']] },
  });
  await puppet.crash(request, STILL_ASKING);

  expect(puppet.record().requests).toMatchObject([{ kind: 'question' }]);
  const stored = readdirSync(puppet.cwd, { recursive: true, encoding: 'utf8' })
    .filter((file) => statSync(join(puppet.cwd, file)).isFile())
    .map((file) => readFileSync(join(puppet.cwd, file), 'latin1'))
    .join('');
  expect(stored).toContain('Password?');
  expect(stored).not.toContain('hunter2');
});

test('a message that may not have arrived is never sent again unasked, and holds those behind it', async () => {
  const puppet = await startPuppet();
  const { id } = puppet.commit('message/send', { text: 'first', mode: 'follow-up' });
  puppet.commit('message/send', { text: 'second', mode: 'follow-up' });
  await puppet.crash({ type: 'undelivered', message: id, cause: 'unknown' }, OPENED);
  expect(puppet.record().outbox).toMatchObject([{ delivery: 'uncertain' }, { delivery: 'held' }]);

  await puppet.call('session/resume');
  await puppet.emit(STARTED, { type: 'delivered', message: puppet.record().outbox[1].id }, COMPLETED);
  expect(puppet.received).toEqual([['send', 'second']]);
  await puppet.call('message/release', { message: id });
  expect(puppet.received.at(-1)).toEqual(['send', 'first']);
});

test('a steer that misses its turn becomes the next follow-up', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  await puppet.call('message/send', { text: 'later', mode: 'follow-up' });
  const { id } = await puppet.call('message/send', { text: 'left', mode: 'steer' });
  await puppet.emit(COMPLETED, { type: 'undelivered', message: id, cause: 'missed' });
  expect(puppet.received).toEqual([
    ['steer', 'left'],
    ['send', 'left'],
  ]);
  expect(puppet.record().outbox[0]).toMatchObject({ mode: 'follow-up', note: 'It missed its turn.' });
});

test('on an agent that cannot be steered, a promoted message stays queued, says so, and interrupts nothing', async () => {
  const puppet = await startPuppet({ steer: false });
  await puppet.emit(STARTED);
  const { id } = await puppet.call('message/send', { text: 'now', mode: 'follow-up' });
  await puppet.call('message/promote', { message: id });
  expect(puppet.record().outbox).toMatchObject([
    { delivery: 'queued', note: expect.stringContaining('cannot be steered') },
  ]);
  await puppet.emit(COMPLETED);
  expect(puppet.received).toEqual([['send', 'now']]);
});

test('a turn is interrupted only when the agent says so', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  await puppet.call('session/interrupt');
  expect(puppet.record().session).toMatchObject({ state: 'working', turn: { phase: 'interrupting' } });
  await puppet.emit({ type: 'turn-ended', outcome: { status: 'interrupted' } });
  expect(puppet.record().session).toMatchObject({ state: 'idle', turn: null });
});

test.each(['interrupt', 'stop'])('%s, cut off by a crash, still reaches the agent', async (control) => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  void puppet.commit(`session/${control}`);
  await puppet.crash({ ...OPENED, turn: 'running' });
  expect(puppet.received).toEqual([[control === 'stop' ? 'close' : 'interrupt']]);
});

test('a request raised after its turn waits without a time limit', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, COMPLETED, runs('ls'));
  puppet.clock.advance(24 * 60 * MINUTE);
  await puppet.call('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'approve' },
  });
  expect(puppet.received).toEqual([['answer', 'k', { type: 'approve' }]]);
});

test('an idle agent is let go, and comes back for the next message', async () => {
  const puppet = await startPuppet();
  puppet.clock.advance(15 * MINUTE);
  await puppet.emit();
  expect(puppet.record().session).toMatchObject({ state: 'idle', link: 'closed' });
  await puppet.call('message/send', { text: 'hello', mode: 'steer' });
  expect(puppet.received).toEqual([['close'], ['send', 'hello']]);
});

test('every way out of the inbox is in the ledger, which outlasts the session', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, runs('a', 'a'), runs('b', 'b'));
  const [a, b] = puppet.record().requests;
  await puppet.call('request/decide', { request: a.id, decision: { type: 'deny' } });
  await puppet.emit({ type: 'request-closed', key: 'a' }, { type: 'request-closed', key: 'b' });
  await puppet.call('session/remove');
  expect([a, b].map(({ id }) => puppet.store().ledger.forRequest(id))).toMatchObject([
    { decision: 'denied', by: 'person' },
    { decision: 'withdrawn', by: 'agent' },
  ]);
});

test('past their limits, messages are refused and requests are denied with a notice', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  const queue = () => puppet.commit('message/send', { text: 'x', mode: 'follow-up' });
  for (let count = 0; count < LIMITS.outboxMessages; count += 1) queue();
  expect(queue).toThrow('200 messages are waiting');

  await puppet.emit(
    ...Array.from({ length: LIMITS.openRequests + 1 }, (_, index) => runs('ls', `k${index}`)),
  );
  expect(puppet.received).toEqual([['answer', 'k200', { type: 'deny' }]]);
  expect(puppet.items()).toMatchObject([
    { kind: 'notice', text: expect.stringContaining('further ones are denied') },
  ]);
});

test('streamed text is saved in batches, and survives a crash', async () => {
  const puppet = await startPuppet();
  const item = { kind: 'text', id: 'i', subagent: null, status: 'running', text: '' };
  await puppet.emit(STARTED, { type: 'item', item }, { type: 'delta', item: 'i', text: 'Hel' });
  puppet.clock.advance(500);
  await puppet.crash({ ...OPENED, turn: 'running' });
  await puppet.emit(
    { type: 'delta', item: 'i', text: 'lo' },
    { type: 'turn-ended', outcome: { status: 'interrupted' } },
  );
  expect(puppet.items()[0]).toMatchObject({ text: 'Hello', status: 'interrupted' });
});

test('a steer that comes back after an interrupt is held, even if the turn had ended by itself', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  const { id } = await puppet.call('message/send', { text: 'left', mode: 'steer' });
  await puppet.call('session/interrupt');
  await puppet.emit(COMPLETED, { type: 'undelivered', message: id, cause: 'missed' });
  expect(puppet.record().outbox).toMatchObject([{ delivery: 'held' }]);
  expect(puppet.received).toEqual([['steer', 'left'], ['interrupt']]);
});

test('a message sent right after a stop goes out', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  void puppet.commit('session/stop');
  await puppet.call('message/send', { text: 'again', mode: 'steer' });
  expect(puppet.received).toEqual([['close'], ['send', 'again']]);
});

test('the message that answers a question goes ahead of older follow-ups', async () => {
  const puppet = await startPuppet();
  const aside = asks({ kind: 'question', questions: [] });
  await puppet.emit(STARTED);
  await puppet.call('message/send', { text: 'older', mode: 'follow-up' });
  await puppet.emit({ ...aside, request: { ...aside.request, blocking: false } }, COMPLETED);
  await puppet.call('message/send', { text: 'blue', mode: 'follow-up' });
  expect(puppet.received).toEqual([['send', 'blue']]);
});

test('a compaction that a crash may have cut off says so', async () => {
  const puppet = await startPuppet();
  puppet.commit('session/compact');
  await puppet.crash({ ...OPENED, turn: { status: 'completed' } });
  expect(puppet.items()).toMatchObject([{ text: expect.stringContaining('compact again') }]);
});

test('while the store cannot be written, calls are refused and events wait in order', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  const failing = vi.spyOn(puppet.store(), 'transaction').mockImplementation(() => {
    throw new StoreFailure('The disk is full.');
  });
  await puppet.emit(runs('ls'), COMPLETED);
  expect(puppet.record().session).toMatchObject({ state: 'working', activity: 'The disk is full.' });
  await expect(puppet.call('message/send', { text: 'x', mode: 'steer' })).rejects.toThrow(
    'The disk is full.',
  );

  failing.mockRestore();
  puppet.clock.advance(1000);
  expect(puppet.record()).toMatchObject({
    session: { turn: null },
    requests: [{ command: 'ls' }],
    outbox: [],
  });
  expect(puppet.received).toEqual([]);
});

test('each request, failure and end of work alerts once, and an interrupt not at all', async () => {
  const puppet = await startPuppet();
  await puppet.emit(
    STARTED,
    runs('ls'),
    runs('ls'),
    { type: 'request-closed', key: 'k' },
    COMPLETED,
    STARTED,
  );
  await puppet.call('session/interrupt');
  await puppet.emit({ type: 'turn-ended', outcome: { status: 'interrupted' } });
  await puppet.emit(STARTED, { type: 'turn-ended', outcome: { status: 'failed', reason: 'No.' } });
  await puppet.crash(OPENED);
  expect(puppet.alerts).toEqual(['needs-you', 'finished', 'failed']);
});

test('what does not fit in memory while the store cannot be written is missed with a notice', async () => {
  vi.spyOn(LIMITS, 'unrecordedEvents', 'get').mockReturnValue(100);
  const puppet = await startPuppet();
  const writing = vi.spyOn(puppet.store(), 'transaction').mockImplementation(() => {
    throw new StoreFailure('The disk is full.');
  });
  await puppet.emit(
    ...Array.from({ length: LIMITS.unrecordedEvents + 5 }, () => ({ type: 'subagents', working: 1 })),
  );
  writing.mockRestore();
  puppet.clock.advance(1000);
  expect(puppet.items()).toMatchObject([{ kind: 'notice', text: expect.stringContaining('is lost') }]);
});

test('an agent may be named in another letter case', async () => {
  expect((await startPuppet({}, { agent: 'Puppet' })).record().session.agent).toBe('puppet');
});

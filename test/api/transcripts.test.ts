import { expect, test } from 'vitest';
import { findTranscript } from '../../src/api/source.ts';
import { startServer } from './rig.ts';

const [A, B, C] = ['a', 'b', 'c'].map((session) => ({ session, subagent: null }));

const textsOf = ({ state }) =>
  Object.fromEntries(state.transcripts.map(({ session, items }) => [session, items[0].text.trim()]));

test('each of several transcripts gets its own changes, and stays as it is when others come and go', async () => {
  const { attach, write } = await startServer();
  const source = await attach();
  source.follow([A, B]);
  await expect.poll(() => textsOf(source)).toEqual({ a: '', b: '' });
  for (const session of ['a', 'b', 'c']) write(session, `to ${session}`);
  await expect.poll(() => textsOf(source)).toEqual({ a: 'to a', b: 'to b' });

  const kept = findTranscript(source.state, B);
  source.follow([B, C]);
  write('a', 'unseen');
  await expect.poll(() => textsOf(source)).toEqual({ b: 'to b', c: 'to c' });
  expect(findTranscript(source.state, B)).toBe(kept);
});

test('all of them catch up after a lost connection', async () => {
  const { attach, write, channels } = await startServer();
  const source = await attach();
  source.follow([A, B]);
  await expect.poll(() => source.state.transcripts).toHaveLength(2);
  channels[0].close();
  write('a', 'missed');
  await expect.poll(() => textsOf(source)).toEqual({ a: 'missed', b: '' });
  write('b', 'later');
  await expect.poll(() => textsOf(source)).toEqual({ a: 'missed', b: 'later' });
});

test('a slow client gets a new snapshot of just those that missed a change', async () => {
  const { attach, write, channels } = await startServer();
  const source = await attach();
  source.follow([A, B, C]);
  await expect.poll(() => source.state.transcripts).toHaveLength(3);
  const quiet = findTranscript(source.state, C);
  channels[0].pause();
  for (let edit = 1; edit <= 30; edit += 1) write('a', `${edit}`.padEnd(1_000_000));
  write('b', 'missed');
  channels[0].resume();
  await expect.poll(() => textsOf(source)).toEqual({ a: '30', b: 'missed', c: '' });
  expect(findTranscript(source.state, C)).toBe(quiet);
  expect(channels).toHaveLength(1);
});

test('a subscription replaces all others unless it keeps them, and can be ended', async () => {
  const { connect, write } = await startServer();
  const connection = await connect();
  async function heardAfter(method, params) {
    await connection.call(method, params);
    const heard = [];
    connection.onEvent = ({ changes }) => changes && heard.push(changes[0].item.session);
    for (const session of ['a', 'b', 'c']) write(session, 'more');
    await connection.call('hello', { version: '0' });
    return heard;
  }
  expect(await heardAfter('transcript/subscribe', { transcript: A })).toEqual(['a']);
  expect(await heardAfter('transcript/subscribe', { transcript: B })).toEqual(['b']);
  expect(await heardAfter('transcript/subscribe', { transcript: C, keepOthers: true })).toEqual(['b', 'c']);
  expect(await heardAfter('transcript/subscribe', { transcript: C, keepOthers: true })).toEqual(['b', 'c']);
  expect(await heardAfter('transcript/unsubscribe', { transcript: B })).toEqual(['c']);
  expect(await heardAfter('transcript/subscribe', { transcript: null })).toEqual([]);
});

test('one transcript after another is followed on a supervisor that knows only one at a time', async () => {
  const { attach, connect, write } = await startServer();
  const source = await attach(async () => {
    const connection = await connect();
    const { channel } = connection;
    const { send, onMessage } = channel;
    channel.send = (text) => send(text.replace(',"keepOthers":true', '').replace('unsubscribe', 'unknown'));
    channel.onMessage = (text) =>
      onMessage(text.replace(/(?<="transcript-changed",)"transcript":{.*?},/, ''));
    return connection;
  });
  for (const id of [A, B]) {
    source.follow([id]);
    await expect.poll(() => textsOf(source)).toEqual({ [id.session]: '' });
    write(id.session, 'more');
    await expect.poll(() => textsOf(source)).toEqual({ [id.session]: 'more' });
  }
});

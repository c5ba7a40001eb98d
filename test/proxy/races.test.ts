/** Orders of events that the real Codex cannot be made to produce on cue. */
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { relay } from '../../src/agents/codex/proxy/relay.ts';
import type { Decision } from '../../src/model/decision.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { readLines } from '../../src/system/lines.ts';
import { manualClock } from '../rig/puppet.ts';
import { ACCEPT, DECLINE } from './client.ts';

const APPROVE: Decision = { type: 'approve' };
const JOINED = { id: 'start', result: { cwd: '/project', thread: { id: 't' } } };
const PLACE = { threadId: 't', turnId: 'u', itemId: 'i' };
const COMMAND = {
  id: 0,
  method: 'item/commandExecution/requestApproval',
  params: { ...PLACE, command: 'ls', cwd: '/project' },
};
const RESOLVED = { method: 'serverRequest/resolved', params: { threadId: 't', requestId: 0 } };
const TURN = { method: 'turn/started', params: { threadId: 't', turn: { id: 'u', status: 'inProgress' } } };

async function startRelay() {
  const [input, output, fromServer] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const clock = manualClock();
  const seen = { byClient: [], byServer: [], offers: [], records: [] };
  let decide = (_: Decision | null) => {};
  const ended = relay({
    input,
    output,
    clock,
    environment: {},
    stopped: new Promise(() => {}),
    warn() {},
    server: {
      isShared: true,
      lines: readLines(fromServer, LIMITS.agentRecordBytes),
      send: async (line) => void seen.byServer.push(JSON.parse(String(line))),
      release: async () => void fromServer.end(),
    },
    authority: {
      offer(asked) {
        seen.offers.push(asked);
        return new Promise((resolve) => {
          decide = resolve;
        });
      },
      record: async (_, decision) => seen.records.push(decision),
      noteOutcome: async () => {},
    },
  });
  onTestFinished(() => {
    decide(null);
    input.end();
    return ended;
  });
  output.on('data', (line) => seen.byClient.push(JSON.parse(line)));

  const sayOn =
    (stream: PassThrough) =>
    async (...messages: object[]) => {
      for (const message of messages) stream.write(`${JSON.stringify(message)}\n`);
      await setImmediate();
    };
  const [client, server] = [sayOn(input), sayOn(fromServer)];
  await server(JOINED);
  seen.byClient.length = 0;
  return {
    seen,
    clock,
    client,
    server,
    output,
    fromServer,
    decide(decision: Decision | null) {
      decide(decision);
      return setImmediate();
    },
  };
}

test('what follows a request waits for it to be judged', async () => {
  const { seen, server, decide } = await startRelay();
  await server(COMMAND, TURN);
  expect(seen.byClient).toEqual([]);
  await decide(null);
  expect(seen.byClient).toEqual([COMMAND, TURN]);
});

test("neither a repeat nor the client's reply adds to a grant's answer, and the client's own ids pass", async () => {
  const { seen, client, server, decide } = await startRelay();
  const [call, reply] = [
    { id: 0, method: 'model/list' },
    { id: 0, result: {} },
  ];
  await server(COMMAND, COMMAND);
  await decide(APPROVE);
  await client({ id: 0, result: DECLINE }, call);
  await server(COMMAND, reply);
  expect(seen).toMatchObject({ byServer: [{ id: 0, result: ACCEPT }, call], byClient: [reply], records: [] });
  expect(seen.offers).toHaveLength(1);
});

test('a request that is resolved while it is judged gets no answer', async () => {
  const { seen, server, decide } = await startRelay();
  await server(COMMAND, RESOLVED);
  await decide(APPROVE);
  expect(seen).toMatchObject({ byServer: [], byClient: [RESOLVED], records: [null] });
});

test('a client that answers before the grants do has the last word, once', async () => {
  const { seen, client, server, decide } = await startRelay();
  await server(COMMAND);
  await client({ id: 0, result: DECLINE }, { id: 0, result: ACCEPT });
  await decide(APPROVE);
  expect(seen).toMatchObject({ byServer: [{ id: 0, result: DECLINE }], records: [{ type: 'deny' }] });
});

test('a stalled supervisor hands the request to the client, and its late approval is not sent', async () => {
  const { seen, server, clock, decide } = await startRelay();
  await server(COMMAND);
  clock.advance(3000);
  await setImmediate();
  await decide(APPROVE);
  expect(seen).toMatchObject({ byServer: [], byClient: [COMMAND] });
});

test.each([
  [false, [['hunter2']]],
  [true, []],
])('an answer is recorded unless it is secret (%s)', async (isSecret, answers) => {
  const { seen, client, server, decide } = await startRelay();
  const questions = [{ id: 'q', question: 'Word?', isSecret }];
  const reply = { id: 0, result: { answers: { q: { answers: ['hunter2'] } } } };
  await server({ id: 0, method: 'item/tool/requestUserInput', params: { ...PLACE, questions } });
  await decide(null);
  await client(reply);
  expect(seen).toMatchObject({ byServer: [reply], records: [{ type: 'answer', answers }] });
});

test("a request for the client's program is neither judged nor recorded", async () => {
  const { seen, client, server } = await startRelay();
  const request = { id: 0, method: 'account/chatgptAuthTokens/refresh', params: {} };
  const reply = { id: 0, result: { accessToken: 'made-up' } };
  await server(request);
  await client(reply);
  expect(seen).toEqual({ byClient: [request], byServer: [reply], offers: [], records: [] });
});

const [ACCEPTED, REFUSED] = [
  { id: 1, result: {} },
  { id: 1, error: { message: 'No' } },
];

test.each([
  ['is announced before its reply', '/other', [TURN], '/other'],
  ['is refused', '/other', [REFUSED, TURN], '/project'],
  ['has a relative directory', 'other', [ACCEPTED, TURN], null],
])('the directory is right when a turn %s', async (_, cwd, events, expected) => {
  const { seen, client, server } = await startRelay();
  await client({ id: 1, method: 'turn/start', params: { threadId: 't', cwd } });
  await server(...events, COMMAND);
  expect(seen.offers).toMatchObject([{ cwd: expected }]);
});

test("a stranger's thread has no directory, whatever its request says", async () => {
  const { seen, server } = await startRelay();
  await server({ ...COMMAND, params: { ...COMMAND.params, threadId: 'stranger' } });
  expect(seen.offers).toMatchObject([{ cwd: null }]);
});

test('in plan mode, a command goes straight to the client', async () => {
  const { seen, client, server } = await startRelay();
  await client({
    id: 1,
    method: 'turn/start',
    params: { threadId: 't', collaborationMode: { mode: 'plan' } },
  });
  await server(ACCEPTED, TURN, COMMAND);
  expect(seen).toMatchObject({ offers: [], byClient: [ACCEPTED, TURN, COMMAND] });
});

test('a client that does not read holds Codex back, and loses nothing', async () => {
  const { seen, server, output, fromServer } = await startRelay();
  const flood = Array.from({ length: 200 }, (_, index) => ({
    method: `${index}`,
    text: 'x'.repeat(100_000),
  }));
  output.pause();
  await server(...flood);
  expect(fromServer.writableLength + fromServer.readableLength).toBeGreaterThan(10_000_000);
  output.resume();
  await expect
    .poll(() => seen.byClient.map(({ method }) => method))
    .toEqual(flood.map(({ method }) => method));
});

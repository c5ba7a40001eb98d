import { once } from 'node:events';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { callSupervisor } from '../../src/api/hook-client.ts';
import { METHODS } from '../../src/api/methods.ts';
import { openWebSocket } from '../../src/system/websocket.ts';
import { OWN_MARK, startServer } from './rig.ts';

const AGENT = { REEVE_AGENT: '1', REEVE_SESSION: 'one' };
const REFUSAL = {
  code: -32000,
  message: 'REEVE_AGENT is set: an agent may read from Reeve but not act through it. Ask the person.',
  data: { problem: 'failed' },
};

/** `draft/list` answers with who asks. */
const HANDLERS = { 'draft/list': (_, { identity }) => identity, 'away/seen': () => ({}) };

/** A connection with none of the client's checks. */
async function rawClient(hello: object) {
  const socket = await openWebSocket((await startServer(HANDLERS)).socket, 0);
  onTestFinished(() => socket.terminate());
  async function call(method: string, params = {}) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await once(socket, 'message'))[0]);
  }
  await call('hello', { version: '0', ...hello });
  return { call, identity: async () => (await call('draft/list')).result };
}

test.each([
  [{}, { type: 'person' }],
  [{ REEVE_SESSION: 'one' }, { type: 'person' }],
  [{ REEVE_AGENT: '' }, { type: 'person' }],
  [{ REEVE_AGENT: '1' }, { type: 'agent' }],
  [AGENT, { type: 'session', session: 'one' }],
])('a caller with %j is %j', async (environment, expected) => {
  const { call, identity } = await rawClient({ environment });
  expect(await identity()).toEqual(expected);
  expect((await call('away/seen')).error).toEqual(expected.type === 'person' ? undefined : REFUSAL);
});

test('an agent is refused every change but those that take a proof, and the result of an earlier call', async () => {
  const { call } = await rawClient({ environment: AGENT });
  const changing = Object.keys(METHODS).filter((method) => METHODS[method].changes);
  expect(changing).toEqual(expect.arrayContaining(['request/decide', 'grant/add', 'proxy/offer']));
  const byProof = ['child/start', 'child/send', 'child/cancel'];
  for (const method of changing.filter((name) => !byProof.includes(name)))
    expect((await call(method)).error, method).toEqual(REFUSAL);
  expect((await call('away/seen', { callId: 'earlier' })).error).toEqual(REFUSAL);
});

test('a second hello makes it neither the person nor another session', async () => {
  const { call, identity } = await rawClient({ environment: AGENT });
  for (const environment of [{}, { ...AGENT, REEVE_SESSION: 'two' }]) {
    await call('hello', { version: '0', environment });
    expect(await identity()).toEqual({ type: 'session', session: 'one' });
  }
});

test("an agent's client is known as one behind a relay's hello", async () => {
  const { connect } = await startServer(HANDLERS);
  const relayed = await connect(AGENT);
  expect(await relayed.call('draft/list', {})).toEqual({ type: 'agent' });
  await expect(relayed.call('away/seen', {})).rejects.toThrow(REFUSAL.message);
});

test("an agent's hook is not heard", async () => {
  const { socket } = await startServer({ receiveHook: async () => 'heard' });
  const report = { agent: 'claude', id: 'hook', startedAt: 0, input: '' };
  expect(await callSupervisor(socket, { ...report, environment: {} })).toBe('heard');
  expect(await callSupervisor(socket, { ...report, environment: AGENT })).toBe('');
});

describe.runIf(process.platform === 'linux')('a process that has changed its variables', () => {
  /** Its parent has `env`, and it has only `own`. It ends with its input. */
  async function childOf(env: Record<string, string>, own = '') {
    const script = `/usr/bin/env -i ${own} /bin/sh -c 'echo $$; read line'; exit 0`;
    const parent = execa('/bin/sh', ['-c', script], { env, extendEnv: false });
    onTestFinished(async () => {
      parent.stdin.end();
      await parent;
    });
    return Number(await once(parent.stdout, 'data'));
  }

  test('is still the session that started it', async () => {
    const pid = await childOf(
      { ...AGENT, REEVE_PROCESS: OWN_MARK },
      `REEVE_SESSION=two REEVE_PROCESS=${OWN_MARK}`,
    );
    const { call, identity } = await rawClient({ pid, environment: { REEVE_SESSION: 'two' } });
    expect(await identity()).toEqual({ type: 'session', session: 'one' });
    expect((await call('away/seen')).error).toEqual(REFUSAL);
  });

  test('is still an agent under a server that sessions share', async () => {
    const pid = await childOf({ REEVE_AGENT: '1', REEVE_PROCESS: OWN_MARK });
    expect(await (await rawClient({ pid })).identity()).toEqual({ type: 'agent' });
  });

  test("is the person if it descends from another supervisor's agent", async () => {
    const pid = await childOf({ ...AGENT, REEVE_PROCESS: 'other' });
    expect(await (await rawClient({ pid })).identity()).toEqual({ type: 'person' });
  });
});

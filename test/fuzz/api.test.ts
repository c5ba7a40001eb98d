/** The real server, handlers and store, over the simulation's agents, so that no call can start a program. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { METHODS } from '../../src/api/methods.ts';
import { serve } from '../../src/api/server.ts';
import { Subscriptions } from '../../src/api/subscriptions.ts';
import { snapshotsOf } from '../../src/supervisor/snapshots.ts';
import { openWebSocket } from '../../src/system/websocket.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { Random } from '../rig/random.ts';
import { AGENTS, Machine } from '../simulation/machine.ts';
import { seal } from '../simulation/seal.ts';
import { budget, PATIENT } from './budget.ts';
import { cut, cuts } from './chunks.ts';
import { following } from './params.ts';

const INTERNAL_ERROR = -32603;
/** The first waits on purpose, the second takes the id of a process that is not the test's, and the last runs its text. */
const LEFT_OUT = ['run/wait', 'session/hand-over', 'shell/run'];
const HELLO = { id: 0, method: 'hello', params: { version: '0' } };
const UPGRADE =
  'GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n' +
  'Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n';

/** With it, the agents take every call at once and never fail. */
class Likeliest extends Random {
  override chance(probability: number): boolean {
    return probability > 0.5;
  }
}

async function startServer(cwd = temporaryDirectory()) {
  const home = temporaryDirectory();
  const machine = new Machine(home, cwd, { random: new Likeliest(1), note() {}, onOutgoing() {} });
  const { supervisor, store, handlers } = machine;
  const path = join(home, 'socket');
  const server = await serve({
    socket: path,
    handlers,
    subscriptions: new Subscriptions(),
    earlierResult: (callId) => store.calls.resultOf(callId),
    isOwnMark: () => false,
    onClient() {},
    snapshots: snapshotsOf(supervisor),
    log() {},
  });
  const socket = await openWebSocket(path, 0);
  /** The reply to one frame. Events that come before it are passed over. */
  function exchange(frame: object | string | Uint8Array) {
    socket.send(typeof frame === 'string' || frame instanceof Uint8Array ? frame : JSON.stringify(frame));
    return new Promise((resolve) => {
      socket.removeAllListeners('message').removeAllListeners('close');
      socket.on('message', (data) => 'id' in JSON.parse(data) && resolve(JSON.parse(data)));
      socket.on('close', () => resolve('closed'));
    });
  }
  await exchange(HELLO);
  return { machine, path, exchange, close: () => server.close() };
}

/** A rewind waits for the turn's end, and for nothing else. */
async function endTurnsUntil(machine: Machine, replied: Promise<unknown>) {
  const isReplied = () => Promise.race([replied.then(() => true), setImmediate(false)]);
  while (!(await isReplied())) {
    const line = machine.lines.get('id0001');
    if (machine.supervisor.sessions().some(({ rewinding }) => rewinding === 'preparing')) {
      line.conversation.halt();
      line.deliver();
    }
  }
}

test(
  'every method gives a result of its own shape or a refusal, and leaves a store that loads',
  PATIENT,
  async () => {
    onTestFinished(seal());
    const cwd = temporaryDirectory();
    const ids = ['id0002', 'id0003', 'id0004', 'id0005'];
    const agent = AGENTS.map(([name]) => name);
    const known = {
      session: ['id0001'],
      message: ids,
      request: ids,
      grant: ids,
      run: ids,
      cwd: [cwd],
      dir: [cwd],
      agent,
    };
    const calls = Object.entries(METHODS)
      .filter(([method]) => !LEFT_OUT.includes(method))
      .map(([method, { params }]) =>
        fc.record({
          method: fc.constant(method),
          params: following(z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' }), known),
        }),
      );

    const sequences = fc.array(fc.oneof(...calls), { maxLength: 120, size: 'max' });
    const property = fc.asyncProperty(sequences, async (sequence) => {
      const { machine, exchange, close } = await startServer(cwd);
      try {
        await exchange({ id: 1, method: 'session/create', params: { cwd, text: 'Work.' } });
        const content = { kind: 'command', command: 'ls', cwd, reason: null, extras: [] };
        machine.lines.get('id0001').conversation.raise({ key: 'k', content, subagent: null, blocking: true });
        machine.lines.get('id0001').deliver();
        for (const [id, { method, params }] of sequence.entries()) {
          const replied = exchange({ id, method, params });
          if (method === 'rewind/apply') await endTurnsUntil(machine, replied);
          const reply = await replied;
          expect(reply).toMatchObject({ jsonrpc: '2.0' });
          if (reply.error) expect(reply.error.code, reply.error.message).not.toBe(INTERNAL_ERROR);
          else METHODS[method].result.parse(reply.result);
          expect(reply.error?.message ?? '').not.toContain('Cannot write to the store');
          // It was told to end, and a real one would take no further call.
          if (!machine.isAlive) break;
        }
        await setImmediate();
        expect(machine.errors).toEqual([]);
        machine.crash('at the end');
        machine.reboot();
        METHODS['overview/read'].result.parse(machine.supervisor.overview());
      } finally {
        machine.crash('at the end');
        await close();
      }
    });
    await fc.assert(property, {
      ...budget(25),
      interruptAfterTimeLimit: PATIENT.timeout,
      markInterruptAsFailure: true,
    });
  },
);

test('a call that is repeated, even before its reply, takes effect once', PATIENT, async () => {
  onTestFinished(seal());
  const { machine, path, exchange, close } = await startServer();
  onTestFinished(close);
  const other = await openWebSocket(path, 0);
  other.send(JSON.stringify(HELLO));
  await once(other, 'message');
  let made = 0;
  const property = fc.asyncProperty(fc.string({ unit: 'binary', maxLength: 20 }), async (text) => {
    const params = { cwd: machine.cwd, callId: `${text}:${++made}` };
    const call = { id: made, method: 'session/create', params };
    other.send(JSON.stringify(call));
    const [first, [second]] = await Promise.all([exchange(call), once(other, 'message')]);
    expect(first.result).toBeDefined();
    expect(JSON.parse(second)).toEqual(first);
    expect(machine.view.records).toHaveLength(made);
  });
  await fc.assert(property, { ...budget(1), numRuns: 20 });
});

test('any frame is answered, and the connection stays usable', PATIENT, async () => {
  const { exchange, close } = await startServer();
  onTestFinished(close);
  const sound = '{"jsonrpc":"2.0","id":1,"method":"draft/save","params":{"key":"k","text":"t","callId":"c"}}';
  const frames = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    fc.record({
      id: fc.jsonValue(),
      method: fc.constantFrom('hello', '__proto__', 'draft/save'),
      params: fc.jsonValue(),
    }),
    fc
      .tuple(fc.nat(sound.length), fc.nat(3), fc.string({ maxLength: 2 }))
      .map(([at, length, text]) => sound.slice(0, at) + text + sound.slice(at + length)),
    fc.nat(20_000).map((depth) => sound.replace('"t"', '['.repeat(depth) + ']'.repeat(depth))),
  );
  const property = fc.asyncProperty(frames, async (frame) => {
    const reply = await exchange(frame);
    expect(reply).toMatchObject({ jsonrpc: '2.0' });
    expect(reply.error?.code, reply.error?.message).not.toBe(INTERNAL_ERROR);
  });
  await fc.assert(property, budget(500));
});

test('bytes that are no HTTP or no WebSocket end that connection, and no other', PATIENT, async () => {
  const { path, exchange, close } = await startServer();
  onTestFinished(close);
  const frameStart = fc.constantFrom(
    [],
    [0x81, 0x83],
    [0x88, 0x82],
    [0x89, 0x80],
    [0x01, 0x81],
    [0x82, 0xff],
  );
  const streams = fc
    .tuple(
      fc.oneof(fc.constant(UPGRADE.length), fc.nat(UPGRADE.length)),
      frameStart,
      fc.uint8Array({ maxLength: 20 }),
    )
    .map(([kept, start, rest]) =>
      Buffer.concat([Buffer.from(UPGRADE.slice(0, kept)), Buffer.from(start), rest]),
    );
  const property = fc.asyncProperty(streams, cuts, async (bytes, lengths) => {
    const socket = connect(path).on('error', () => {});
    const closed = new Promise((resolve) => socket.resume().on('close', resolve));
    for (const piece of cut(bytes, lengths)) socket.write(piece);
    socket.end();
    await closed;
    expect(await exchange({ id: 1, method: 'draft/list' })).toMatchObject({ result: {} });
  });
  await fc.assert(property, budget(150));
});

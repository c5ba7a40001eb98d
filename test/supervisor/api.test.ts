import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { LiveSource } from '../../src/api/live-source.ts';
import { localRoute } from '../../src/api/route.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { foldOverview } from '../../src/model/overview.ts';
import { openWebSocket } from '../../src/system/websocket.ts';
import { createWorld, FOREVER } from '../rig/world.ts';

async function rawClient(world) {
  await world.run('daemon', 'start');
  const socket = await openWebSocket(resolvePaths(world.env).socket, 0);
  onTestFinished(() => socket.terminate());
  async function exchange(message) {
    socket.send(typeof message === 'string' ? message : JSON.stringify(message));
    return JSON.parse((await once(socket, 'message'))[0]);
  }
  return { socket, exchange, greet: () => exchange({ id: 0, method: 'hello', params: { version: '0' } }) };
}

test('a bad call gets an error, and the connection stays usable', async () => {
  const { exchange, greet } = await rawClient(await createWorld());
  expect(await exchange({ id: 1, method: 'overview/read' })).toMatchObject({
    error: { message: 'Call `hello` first.' },
  });
  await greet();
  expect(await exchange('{"id": 2, "met')).toMatchObject({ id: null, error: { code: -32600 } });
  expect(await exchange({ id: 3, method: 'constructor' })).toMatchObject({ id: 3, error: { code: -32601 } });
  expect(await exchange({ id: 4, method: 'session/stop', params: { session: 7 } })).toMatchObject({
    error: { code: -32602, message: expect.stringContaining('session/stop: session:') },
  });
  expect(await exchange({ id: 5, method: 'draft/list' })).toEqual({ jsonrpc: '2.0', id: 5, result: {} });
});

test('a client that stops reading gets a new snapshot instead of all that it missed', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  const { id: session } = await world.start('a', 'work');
  const { socket, exchange, greet } = await rawClient(world);
  await greet();
  const events = [(await exchange({ id: 1, method: 'overview/subscribe' })).params.event];
  socket.on('message', (data) => events.push(...[JSON.parse(data).params?.event].filter(Boolean)));
  socket.pause();

  const writer = await world.connect();
  const { id: message } = await writer.call('message/send', { session, text: 'x', mode: 'follow-up' });
  for (let edit = 1; edit <= 30; edit += 1) {
    await writer.call('message/edit', { session, message, text: `${edit}`.padEnd(1_000_000) });
  }
  socket.resume();

  const fold = (overview, event) => event.overview ?? event.changes.reduce(foldOverview, overview);
  await expect.poll(() => events.reduce(fold, null).records[0].outbox[0]?.text.trim()).toBe('30');
  expect(events.filter(({ type }) => type === 'overview')).toHaveLength(2);
  expect(events.length).toBeLessThan(20);
});

test('a long transcript is paged, and deltas go only to a client that follows it', async () => {
  const many = Array.from({ length: 250 }, (_, index) => ({ say: `line ${index}` }));
  const world = await createWorld({ work: [many], more: [[{ say: 'one two three', wordsPerSecond: 20 }]] });
  const { id: session } = await world.start('a', 'work');
  await world.run('wait', 'a');
  const source = new LiveSource(localRoute(world.env));
  onTestFinished(() => source.close());
  const bystander = await world.connect();
  const seen = new Set();
  bystander.onEvent = ({ type }) => seen.add(type);
  await bystander.call('overview/subscribe', {});

  source.follow([{ session, subagent: null }]);
  await expect.poll(() => source.state.transcripts[0]?.items).toHaveLength(200);
  await world.run('send', 'a', 'more');
  await source.loadOlder({ session, subagent: null });
  await world.run('wait', 'a');
  await expect
    .poll(() => source.state.transcripts[0].items.map(({ text }) => text))
    .toEqual(['work', ...many.map(({ say }) => say), 'more', 'one two three']);
  expect(source.state.transcripts[0].hasOlder).toBe(false);
  expect(seen).toEqual(new Set(['overview', 'overview-changed']));
});

test('a client does not bring back a supervisor that was stopped on purpose', async () => {
  const world = await createWorld();
  await world.run('daemon', 'start');
  const source = new LiveSource(localRoute(world.env));
  onTestFinished(() => source.close());
  await source.ready();
  await world.run('daemon', 'stop');
  await expect(source.call('draft/list', {})).rejects.toThrow('The supervisor was stopped.');
  expect(world.processes()).toEqual([]);
  await world.run('daemon', 'start');
  await expect.poll(() => source.state.reach.status).toBe('connected');
});

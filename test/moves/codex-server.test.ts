import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rpc } from '../../src/agents/codex/rpc.ts';
import { systemClock } from '../../src/system/clock.ts';
import { inTerminal } from '../rig/outside.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { createWorld, FOREVER, gate, type World } from '../rig/world.ts';
import { said, skipWelcome, startServer, submit } from './codex-rig.ts';

const touching = (file: string) => [[{ run: `touch ${file}`, because: 'why' }], [{ say: `Made ${file}` }]];

function nameServer(world: World): string {
  const socket = join(world.root, 'mine.sock');
  world.configure(`[servers.mine]\nsocket = "${socket}"\n`);
  return socket;
}

async function startThread(world: World, client: Rpc, text: string, params = {}) {
  const settings = { cwd: world.project, approvalPolicy: 'on-request', sandbox: 'read-only', ...params };
  const { thread } = await client.call('thread/start', settings);
  const say = (text: string) =>
    client.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text }] });
  await say(text);
  return { threadId: thread.id, say };
}

async function serverCheck(world: World) {
  const { checks } = JSON.parse(
    (await world.reeve(['doctor', '--json'], { env: { PATH: SYSTEM_PATH } })).stdout,
  );
  return checks.find(({ name }) => name === 'server mine');
}

test('a request is answered in the interface of Codex or in Reeve, and leaves the other', async () => {
  const world = await createWorld({
    hello: [[{ say: 'Hello there' }]],
    'make one': touching('one'),
    'make two': touching('two'),
  });
  skipWelcome(world);
  const socket = nameServer(world);
  const { client } = await startServer(world, socket);
  const { threadId, say } = await startThread(world, client, 'hello');
  await world.untilModelHears('hello');
  await expect
    .poll(() => client.call('thread/read', { threadId }))
    .toMatchObject({ thread: { status: { type: 'idle' } } });
  await say('again');
  await world.untilModelHears('again');
  await world.reeve(['daemon', 'start'], { env: { PATH: SYSTEM_PATH } });
  await expect.poll(() => said(world, 'hello')).toEqual(['hello', 'Hello there', 'again', 'OK']);
  expect((await world.record('hello')).session.mode).toMatchObject({ access: 'read-only' });

  const terminal = inTerminal(world, 'codex', ['resume', threadId, '--remote', `unix://${socket}`]);
  await terminal.waitFor('Hello there');
  await submit(terminal, 'make one');
  expect(await world.untilRequest('hello')).toMatchObject({ command: 'touch one' });
  await terminal.waitFor('Yes, proceed');
  terminal.write('y');
  await world.untilState('hello', 'idle');
  expect(await world.run('inbox')).toEqual([]);
  expect(world.file('one')).toBe('');
  await terminal.waitFor('Made one');

  await world.run('send', 'hello', 'make two');
  const request = await world.untilRequest('hello');
  await terminal.waitFor('Yes, proceed');
  await world.run('approve', request.id);
  await terminal.waitUntilGone('Yes, proceed');
  await terminal.waitFor('Made two');
  expect(world.file('two')).toBe('');
  await world.untilState('hello', 'idle');
  expect((await said(world, 'hello')).slice(4)).toEqual(['make one', 'Made one', 'make two', 'Made two']);
});

test('a watched turn outlasts a crash, a stop and a removal, and its request stays open', async () => {
  const world = await createWorld({ work: touching('done') });
  const socket = nameServer(world);
  const { client } = await startServer(world, socket);
  await world.run('daemon', 'start');
  const { threadId, say } = await startThread(world, client, 'work');
  const requests: unknown[] = [];
  client.listener = {
    onIncoming: ({ id }) => id !== undefined && requests.push(id),
    onLost() {},
    onUnreadable() {},
  };
  await world.untilState('work', 'needs-you');

  await world.killSupervisor();
  await world.run('daemon', 'start');
  await expect
    .poll(async () => (await world.record('work')).session)
    .toMatchObject({ link: 'open', state: 'needs-you' });
  await world.run('daemon', 'stop');
  await world.run('daemon', 'start');
  await world.untilState('work', 'needs-you');
  await world.run('stop', 'work');
  expect(await world.run('inbox')).toEqual([]);
  expect(JSON.stringify(await world.items('work'))).not.toMatch(/interrupted|withdrawn|denied/i);
  await world.run('resume', 'work');
  await world.untilState('work', 'needs-you');
  await world.run('rm', 'work');

  expect(requests).toHaveLength(1);
  client.reply(requests[0], { result: { decision: 'accept' } });
  await expect
    .poll(() => client.call('thread/read', { threadId }))
    .toMatchObject({ thread: { status: { type: 'idle' } } });
  expect(world.file('done')).toBe('');
  await say('more');
  await startThread(world, client, 'later');
  await world.untilState('later', 'idle');
  expect(await world.run('ls')).toMatchObject([{ name: 'later' }]);
});

test('a server is followed as it comes and goes, in the config and in fact', async () => {
  const { until, open } = gate();
  const world = await createWorld({ slow: [[{ until }, { say: 'At last' }]], endless: [[FOREVER]] });
  await world.run('daemon', 'start');
  const socket = nameServer(world);
  await expect
    .poll(() => serverCheck(world))
    .toMatchObject({ ok: false, detail: expect.stringContaining('--listen') });

  const first = await startServer(world, socket);
  const { threadId } = await startThread(world, first.client, 'slow');
  await world.untilState('slow', 'working');
  await world.run('send', 'slow', 'a steer');
  open();
  await world.run('wait', 'slow');
  await world.run('send', 'slow', 'endless');
  await world.untilModelHears('endless');
  await world.run('interrupt', 'slow');
  await world.untilState('slow', 'idle');
  await world.run('compact', 'slow');
  await expect
    .poll(async () => (await world.record('slow')).session)
    .toMatchObject({ state: 'idle', activity: expect.stringContaining('Compacted') });
  expect(await world.deliveries('slow')).toEqual({ 'a steer': 'delivered', endless: 'delivered' });
  expect((await world.reeve(['set', 'slow', '--access', 'full'])).stderr).toContain(
    'belongs to the server mine',
  );

  await first.kill();
  await expect
    .poll(async () => (await world.record('slow')).session)
    .toMatchObject({ state: 'idle', link: 'closed' });
  const second = await startServer(world, socket, '-c', 'thread_unload_delay_secs=0');
  await second.client.call('thread/resume', { threadId, excludeTurns: true });
  await second.client.call('turn/start', { threadId, input: [{ type: 'text', text: 'back again' }] });
  await expect.poll(async () => (await said(world, 'slow')).slice(-2)).toEqual(['back again', 'OK']);
  expect(await serverCheck(world)).toMatchObject({ ok: true });
  const before = await said(world, 'slow');

  second.client.close();
  world.configure('');
  await expect.poll(async () => (await world.record('slow')).session.ownership).toBe('owned');
  expect(await said(world, 'slow')).toEqual(before);
});

test('an unknown request is left to the other client, and nothing stays loaded for Reeve', async () => {
  const world = await createWorld({
    ask: [[{ tool: 'lookup', input: {} }], [{ delegate: 'help', name: 'child' }], [{ say: 'Asked' }]],
    help: [[{ create: 'a.txt', content: 'plum' }], [{ say: 'Helped' }]],
  });
  const socket = nameServer(world);
  const { client } = await startServer(world, socket, '-c', 'thread_unload_delay_secs=0');
  await world.run('daemon', 'start');
  let asked: unknown;
  client.listener = {
    onIncoming({ id, method }) {
      if (method === 'item/tool/call') asked = id;
    },
    onLost() {},
    onUnreadable() {},
  };
  const lookup = {
    type: 'function',
    name: 'lookup',
    description: 'Looks up',
    inputSchema: { type: 'object' },
  };
  await startThread(world, client, 'ask', { dynamicTools: [lookup] });
  await world.untilState('ask', 'working');
  await expect
    .poll(async () => JSON.stringify(await world.items('ask')))
    .toContain('left for its other client');
  expect(await world.run('inbox')).toEqual([]);
  client.reply(asked, { result: { success: true, contentItems: [{ type: 'inputText', text: 'found it' }] } });

  const request = await world.untilRequest('ask');
  expect(request.diff).toContain('+plum');
  expect(JSON.stringify(await world.items('ask'))).toContain('found it');
  await world.run('approve', request.id);
  await world.untilState('ask', 'idle');
  expect(await world.run('ls')).toHaveLength(1);

  client.close();
  await world.run('stop', 'ask');
  const onlooker = await Rpc.open(socket, systemClock);
  await expect.poll(() => onlooker.call('thread/loaded/list', {})).toMatchObject({ data: [] });
});

/** What an editor would be: a client that speaks to `reeve proxy` as it would to `codex app-server`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { readLines } from '../../src/system/lines.ts';
import { startCodexServer } from '../rig/outside.ts';
import { REEVE } from '../rig/places.ts';
import type { World } from '../rig/world.ts';

export type Client = Awaited<ReturnType<typeof connectClient>>;

export const ACCEPT = { decision: 'accept' };
export const DECLINE = { decision: 'decline' };

/** Asks to leave the sandbox. */
export const run = (command: string) => [{ run: command, because: 'Needed' }];

/** Each is for the project and for an hour, unless it says otherwise. */
export function writeGrants(world: World, grants: object[]): string {
  const path = join(world.root, 'grants.json');
  const entries = grants.map((grant) => ({ dir: world.project, for: '1h', ...grant }));
  writeFileSync(path, JSON.stringify({ grants: entries }), { mode: 0o600 });
  return path;
}

/** Starts an app-server of the person's own. */
export async function listen(world: World) {
  const socket = join(world.root, 'codex.sock');
  return { socket, kill: await startCodexServer(world, socket) };
}

export async function connectClient(world: World, grants: object[], socket?: string) {
  const flags = ['--grants', writeGrants(world, grants), ...(socket ? ['--socket', socket] : [])];
  const proxy = execa(process.execPath, [REEVE, 'proxy', ...flags], {
    cwd: world.project,
    env: world.env,
    extendEnv: false,
    reject: false,
    buffer: { stdout: false },
  });
  async function leave() {
    proxy.stdin.end();
    return await proxy;
  }
  onTestFinished(async () => void (await leave()));

  const received = [];
  async function read() {
    for await (const line of readLines(proxy.stdout, Infinity)) received.push(JSON.parse(String(line)));
  }
  const reading = read();
  // A test may break the pipe on purpose.
  reading.catch(() => {});

  const send = (message: object) => proxy.stdin.write(`${JSON.stringify(message)}\n`);
  async function until(find: () => unknown) {
    await expect.poll(find, { interval: 10 }).toBeDefined();
    return find();
  }
  // Codex counts from 0 as well, so the ids of the two sides overlap.
  let nextId = 0;
  async function call(method: string, params: object) {
    const id = nextId++;
    send({ id, method, params });
    return until(() => received.find((message) => message.id === id && !message.method));
  }
  const requests = () => received.filter((message) => message.method && 'id' in message);

  await call('initialize', {
    clientInfo: { name: 'editor', version: '1' },
    capabilities: { experimentalApi: true },
  });
  send({ method: 'initialized' });

  return {
    proxy,
    received,
    call,
    leave,
    requests,
    reply: ({ id }: { id: number }, result: object) => send({ id, result }),
    untilRequest: (index = 0) => until(() => requests()[index]),
    async startThread(settings: object = {}): Promise<string> {
      const params = { cwd: world.project, sandbox: 'read-only', approvalPolicy: 'on-request', ...settings };
      return (await call('thread/start', params)).result.thread.id;
    },
    async startTurn(threadId: string, text: string, settings: object = {}): Promise<string> {
      return (await call('turn/start', { threadId, input: [{ type: 'text', text }], ...settings })).result
        .turn.id;
    },
    untilDone: (turn: string) =>
      until(() =>
        received.find(({ method, params }) => method === 'turn/completed' && params.turn.id === turn),
      ),
  };
}

/** Oldest first, each as `summary: decision by whom`, and how it ended. */
export async function ledgerOf(world: World): Promise<string[]> {
  const rows = await world.call('ledger/list', { limit: 100 });
  return rows
    .toReversed()
    .map(({ request, decision, by, outcome }) =>
      [`${request.summary}: ${decision} by ${by}`, ...(outcome ? [outcome] : [])].join(', '),
    );
}

/** A running app-server that the proxy joins as one more client. */
import { on, once } from 'node:events';
import { lstatSync, realpathSync, statSync } from 'node:fs';
import type WebSocket from 'ws';
import { LIMITS } from '../../../model/limits.ts';
import { describeError, Problem } from '../../../model/problem.ts';
import { type Clock, waitAtMost } from '../../../system/clock.ts';
import { openWebSocket } from '../../../system/websocket.ts';
import type { Server } from './server.ts';

const CLOSE_WAIT_MS = 2000;
const READ_AHEAD_MESSAGES = 16;
/** Codex hangs up on a frame of more than 16 MiB, though it takes a longer message in pieces. */
const FRAME_BYTES = 8 * 2 ** 20;
export const HOW_TO_LISTEN = 'Start a server with `codex app-server --listen unix://PATH`.';

export async function joinServer(path: string, clock: Clock): Promise<Server> {
  // A message over our own limit is skipped. Only one far beyond it costs the connection.
  const socket = await openWebSocket(ownSocket(path), 4 * LIMITS.agentRecordBytes).catch((error) => {
    throw new Problem(
      'failed',
      `No app-server answers on ${path} (${describeError(error)}). ${HOW_TO_LISTEN}`,
    );
  });
  const messages = on(socket, 'message', { close: ['close'], highWaterMark: READ_AHEAD_MESSAGES });
  return {
    isShared: true,
    lines: linesOf(messages),
    send: (line) => send(socket, line),
    release: () => leave(socket, clock),
  };
}

/** Codex puts a link where it is told to listen. Another user's link could be turned elsewhere, so both count. */
export function ownSocket(path: string): string {
  const refuse = (cause: string) => new Problem('failed', `${path} ${cause}`);
  const target = statSync(path, { throwIfNoEntry: false });
  if (!target) throw refuse(`does not exist. ${HOW_TO_LISTEN}`);
  if (!target.isSocket()) throw refuse(`is not a socket. ${HOW_TO_LISTEN}`);
  if ([target, lstatSync(path)].some(({ uid }) => uid !== process.getuid?.()))
    throw refuse('belongs to another user. Name a server of your own.');
  return realpathSync(path);
}

async function* linesOf(messages: AsyncIterable<Buffer[]>): AsyncGenerator<Buffer | null> {
  for await (const [data] of messages) yield data && data.length <= LIMITS.agentRecordBytes ? data : null;
}

function send(socket: WebSocket, line: Buffer): Promise<void> {
  let rest = line;
  for (; rest.length > FRAME_BYTES; rest = rest.subarray(FRAME_BYTES)) {
    socket.send(rest.subarray(0, FRAME_BYTES), { binary: false, fin: false });
  }
  return new Promise((resolve) => socket.send(rest, { binary: false }, () => resolve()));
}

async function leave(socket: WebSocket, clock: Clock): Promise<undefined> {
  if (socket.readyState === socket.CLOSED) return;
  socket.close();
  await waitAtMost(clock, CLOSE_WAIT_MS, once(socket, 'close'));
  socket.terminate();
}

/** A running app-server that the proxy joins as one more client. */

import { on, once } from 'node:events';
import type WebSocket from 'ws';
import { LIMITS } from '../../../model/limits.ts';
import { type Clock, waitAtMost } from '../../../system/clock.ts';
import { openWebSocket } from '../../../system/websocket.ts';
import { noAnswerOn, ownSocket } from '../own-socket.ts';
import type { Server } from './server.ts';

const CLOSE_WAIT_MS = 2000;
const READ_AHEAD_MESSAGES = 16;
/** Codex hangs up on a frame of more than 16 MiB, though it takes a longer message in pieces. */
const FRAME_BYTES = 8 * 2 ** 20;

export async function joinServer(path: string, clock: Clock): Promise<Server> {
  // A message over our own limit is skipped. Only one far beyond it costs the connection.
  const socket = await openWebSocket(ownSocket(path), 4 * LIMITS.agentRecordBytes).catch((error) => {
    throw noAnswerOn(path, error);
  });
  const messages = on(socket, 'message', { close: ['close'], highWaterMark: READ_AHEAD_MESSAGES });
  return {
    isShared: true,
    lines: linesOf(messages),
    send: (line) => send(socket, line),
    release: () => leave(socket, clock),
  };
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

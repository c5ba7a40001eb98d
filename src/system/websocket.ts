import { once } from 'node:events';
import { connect } from 'node:net';
import WebSocket from 'ws';

const HANDSHAKE_MS = 10_000;

/** The last two come from a listener that went away during the handshake. */
const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'];

/** Opens a WebSocket on a Unix socket. A `ws+unix:` URL would break on a colon or a space in the path. */
export async function openWebSocket(path: string, maxPayload: number): Promise<WebSocket> {
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => connect(path),
    perMessageDeflate: false,
    maxPayload,
  });
  // Every error is followed by `close`, which is what callers listen to.
  socket.on('error', () => {});
  const timer = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
  await once(socket, 'open').finally(() => clearTimeout(timer));
  return socket;
}

/** Nothing listens there, as opposed to something that listens and misbehaves. */
export function isNobodyListening(error: unknown): boolean {
  return error instanceof Error && 'code' in error && NOBODY_LISTENS.includes(String(error.code));
}

import { once } from 'node:events';
import { connect } from 'node:net';
import WebSocket from 'ws';

const HANDSHAKE_MS = 10_000;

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

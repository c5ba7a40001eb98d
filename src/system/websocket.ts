import { once } from 'node:events';
import { connect } from 'node:net';
import WebSocket from 'ws';

const HANDSHAKE_MS = 10_000;

/**
 * Opens a WebSocket on a Unix socket. A `ws+unix:` URL would break on a colon or a space in the path.
 * Without `giveUp`, the handshake has a time limit.
 */
export async function openWebSocket(
  path: string,
  maxPayload: number,
  giveUp?: AbortSignal,
): Promise<WebSocket> {
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => connect(path),
    perMessageDeflate: false,
    maxPayload,
  });
  // Every error is followed by `close`, which is what callers listen to.
  socket.on('error', () => {});
  await once(socket, 'open', { signal: giveUp ?? AbortSignal.timeout(HANDSHAKE_MS) }).catch((error) => {
    socket.terminate();
    throw error;
  });
  return socket;
}

import { openWebSocket } from '../system/websocket.ts';
import { STOPPED_ON_PURPOSE } from './wire.ts';

export const LARGEST_REPLY_BYTES = 256 * 1024 * 1024;

/** Carries the API's messages, whole and in order. */
export interface Channel {
  onMessage(text: string): void;
  readonly isOpen: boolean;
  readonly closed: Promise<'stopped' | 'lost'>;
  /** The last sign of life, on a channel that can fall silent. */
  readonly heardAt?: number;
  send(text: string): void;
  close(): void;
}

export async function openLocalChannel(path: string) {
  const socket = await openWebSocket(path, LARGEST_REPLY_BYTES);
  const channel = {
    onMessage(_: string) {},
    get isOpen() {
      return socket.readyState === socket.OPEN;
    },
    closed: new Promise<'stopped' | 'lost'>((resolve) => {
      socket.once('close', (code) => resolve(code === STOPPED_ON_PURPOSE ? 'stopped' : 'lost'));
    }),
    send: (text: string) => socket.send(text),
    close: () => socket.terminate(),
    pause: () => socket.pause(),
    resume: () => socket.resume(),
  };
  socket.on('message', (data) => channel.onMessage(String(data)));
  return channel;
}

import type { Paths } from '../config/paths.ts';
import { openWebSocket } from '../system/websocket.ts';
import { firstAnswer, type OnSilence, tellCommand, watchSilence } from './silence.ts';
import { STOPPED_ON_PURPOSE } from './wire.ts';

export const LARGEST_REPLY_BYTES = 256 * 1024 * 1024;

/** Carries the API's messages, whole and in order. */
export interface Channel {
  onMessage(text: string): void;
  readonly isOpen: boolean;
  readonly closed: Promise<'stopped' | 'lost'>;
  /** The last sign of life, on a channel that can fall silent. */
  readonly heardAt?: number;
  /** On a channel that stays open while its supervisor is silent. */
  onSilence?: OnSilence;
  send(text: string): void;
  close(): void;
}

/** `isResident` is as in `hello`. Such a client's terminal is not for warnings. */
export async function openLocalChannel(paths: Paths, isResident: boolean) {
  const tell: OnSilence = isResident ? () => {} : tellCommand;
  const socket = await firstAnswer(
    paths,
    (giveUp) => openWebSocket(paths.socket, LARGEST_REPLY_BYTES, giveUp),
    tell,
  );
  const channel = {
    onMessage(_: string) {},
    onSilence(_: string | null) {},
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
  const { heard, stop } = watchSilence(
    paths,
    () => socket.ping(),
    (reason) => {
      tell(reason);
      channel.onSilence(reason);
    },
  );
  socket.on('pong', heard).on('message', heard).once('close', stop);
  socket.on('message', (data) => channel.onMessage(String(data)));
  return channel;
}

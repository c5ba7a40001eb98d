/** Several streams at once, side by side on the wall. */
import { REEVE } from '../../test/rig/places.ts';
import type { Interface } from './interfaces.ts';
import { scriptStream } from './prose.ts';
import { meterStreams } from './screen.ts';
import type { Stage } from './stage.ts';

const TILES = 6;

/** Where a message can be sent, and the terminal that shows its answer. */
export type Place = Pick<Interface, 'pty' | 'send'>;

export async function openWall(stage: Stage, count: number, agent?: string) {
  const sessions: string[] = [];
  for (let number = 1; number <= count; number += 1)
    sessions.push(await stage.addSession(`tile-${number}`, {}, agent));
  const pty = stage.openTerminal(process.execPath, [REEVE, 'watch', '--wall', ...sessions]);
  await pty.waitFor(`tile-${count}`);
  await pty.waitUntilGone('Loading…');
  const places = sessions.map(
    (session): Place => ({
      pty,
      async send(text) {
        await stage.untilDone(session);
        await stage.source.call('message/send', { session, text, mode: 'steer' });
      },
    }),
  );
  async function close(): Promise<void> {
    await pty.close();
    for (const session of sessions) {
      await stage.untilDone(session);
      await stage.source.call('session/remove', { session });
    }
  }
  return { pty, places, close };
}

/** Resolves once all have begun. Each place and each `turn`, counted from 0, has a letter of its own. */
export function streamInAll(stage: Stage, places: Place[], turn: number, seconds: number) {
  return Promise.all(
    places.map(async ({ pty, send }, index) => {
      const stream = scriptStream(String.fromCharCode(0x41 + turn * places.length + index), seconds);
      await send(stage.cue(stream.scene));
      await stream.begun;
      return { ...stream, untilShown: () => pty.waitFor(stream.lastWord) };
    }),
  );
}

export async function measureWall(stage: Stage, seconds: number) {
  const { pty, places, close } = await openWall(stage, TILES);
  for (const { untilShown } of await streamInAll(stage, places, 0, 1)) await untilShown();
  const measured = await meterStreams(stage, pty, await streamInAll(stage, places, 1, seconds));
  await close();
  return measured;
}

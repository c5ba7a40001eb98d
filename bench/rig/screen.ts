/** Times what a person would see. Times are those at which bytes arrived, so the emulator's own work is left out. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pty } from '../../test/rig/pty.ts';
import type { Stream } from './prose.ts';
import type { Stage } from './stage.ts';
import { meterCpu } from './usage.ts';

const WAIT_MS = 60_000;
/** Shares no rhythm with a frame rate or with the stream, so keys land at every phase of both. */
const KEY_GAP_MS = 71;
const LETTERS = 'qzjxkvw';

/** The time of the next change after which the screen satisfies `holds`. */
export function whenShown(pty: Pty, holds: (screen: string) => boolean): Promise<number> {
  return new Promise((resolve, reject) => {
    const giveUp = () =>
      reject(new Error(`Timed out waiting for ${holds}. The screen shows:\n${pty.screen()}`));
    const timer = setTimeout(giveUp, WAIT_MS).unref();
    const stop = pty.onOutput((arrivedAt) => {
      if (!holds(pty.screen())) return;
      clearTimeout(timer);
      stop();
      resolve(arrivedAt);
    });
  });
}

/** Milliseconds from a key to the end of the frame that shows its effect. */
export async function timeKey(pty: Pty, key: string, holds: (screen: string) => boolean): Promise<number> {
  const shown = whenShown(pty, holds);
  const pressedAt = performance.now();
  pty.write(key);
  return (await shown) - pressedAt;
}

/** Types one line into an empty editor for as long as `goesOn`, and gives each key's time to its echo. */
export async function timeTyping(pty: Pty, goesOn: (keys: number) => boolean, gapMs = KEY_GAP_MS) {
  const delays: number[] = [];
  let line = '';
  while (goesOn(delays.length)) {
    const isFull = line.length + 10 >= pty.emulator.cols;
    const before = line;
    line = isFull ? '' : line + LETTERS.charAt(line.length % LETTERS.length);
    // The first letters also occur elsewhere on the screen, so they are looked for behind the prompt.
    const echo = new RegExp(`[›❯>]\\s${line || before}`);
    const key = isFull ? '\x15' : line.slice(-1);
    const delay = await timeKey(pty, key, (screen) => echo.test(screen) !== isFull);
    delays.push(delay);
    await sleep(Math.max(0, gapMs - delay));
  }
  return delays;
}

/** Starts a count. The result gives the bytes that the program has written since. */
export function meterBytes(pty: Pty): () => number {
  const start = pty.output().length;
  return () => Buffer.byteLength(pty.output().slice(start));
}

/** What it costs to show streams that have begun. The cost is taken until the first ends, as it then falls. */
export async function meterStreams(stage: Stage, pty: Pty, streams: Stream[]) {
  const start = performance.now();
  const meters = {
    cpu: meterCpu(pty.pid),
    supervisor: meterCpu(stage.supervisorPid),
    bytes: meterBytes(pty),
  };
  const watched = streams.map((stream) => ({ stream, newestWords: new Set([0]) }));
  await whenShown(pty, (screen) => {
    for (const { stream, newestWords } of watched) newestWords.add(stream.newestOn(screen));
    return streams.some(({ lastWord }) => screen.includes(lastWord));
  });
  const elapsedMs = performance.now() - start;
  const measured = {
    cpu: meters.cpu(),
    supervisorCpu: meters.supervisor(),
    kilobytes: meters.bytes() / elapsedMs,
    updates: (Math.min(...watched.map(({ newestWords }) => newestWords.size - 1)) * 1000) / elapsedMs,
  };
  for (const { lastWord } of streams) await pty.waitFor(lastWord);
  return measured;
}

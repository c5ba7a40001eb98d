/**
 * Why this machine's supervisor gives no answer. Time cannot tell a suspended one from a busy one, or from a
 * machine that has slept, so silence only leads to a look at the process.
 */
import { existsSync } from 'node:fs';
import type { Paths } from '../config/paths.ts';
import { Problem } from '../model/problem.ts';
import { type Clock, every, sleep, systemClock } from '../system/clock.ts';
import { isRunning, isSuspended } from '../system/process-table.ts';
import { isNobodyListening } from '../system/socket-errors.ts';
import { localHolder, notedHolder } from './holder.ts';

export const LOOK_MS = 1500;
/** Looks are counted, as the clock also runs while the machine sleeps. */
const LOOKS = { untilBusy: 7, untilGivingUp: 80 };
const SOCKET_WAIT = { tries: 100, ms: 20 };

/** The supervisor is there, and may yet answer. */
export class Silent extends Problem {
  constructor(message: string) {
    super('unreachable', message);
  }
}

/** Gets the cause and the next step, and null once the supervisor is heard again. */
export type OnSilence = (reason: string | null) => void;

/** How a command tells of a silence that it waits out. The typed client prints nothing. */
export const commandOutput = { warn(_: string) {} };

export const tellCommand: OnSilence = (reason) => {
  if (reason) commandOutput.warn(`${reason} Still waiting.`);
};

function whySuspended(paths: Paths): string | null {
  const pid = localHolder(paths)?.pid;
  if (pid === undefined || !isSuspended(pid)) return null;
  return `The supervisor (pid ${pid}) is suspended. Run \`kill -CONT ${pid}\` to let it go on.`;
}

function nameOf(paths: Paths): string {
  const pid = localHolder(paths)?.pid;
  return pid === undefined ? 'The supervisor' : `The supervisor (pid ${pid})`;
}

function whyBusy(paths: Paths): string {
  return `${nameOf(paths)} is slow to answer, and may be busy. If that lasts, see \`reeve daemon logs\`.`;
}

/** Waits for a first answer, and aborts the attempt if none will come. */
export async function firstAnswer<T>(
  paths: Paths,
  attempt: (signal: AbortSignal) => Promise<T>,
  onSilence: OnSilence,
  clock: Clock = systemClock,
): Promise<T> {
  const giveUp = new AbortController();
  const stopLooking = every(clock, LOOK_MS, (count) => {
    const suspended = whySuspended(paths);
    if (suspended) giveUp.abort(new Silent(suspended));
    else if (count === LOOKS.untilBusy) onSilence(whyBusy(paths));
    else if (count === LOOKS.untilGivingUp) {
      const cause = `${nameOf(paths)} has not answered for two minutes.`;
      giveUp.abort(new Silent(`${cause} \`reeve daemon logs\` may say why.`));
    }
  });
  try {
    return await attempt(giveUp.signal).catch(async (error) => {
      if (!isNobodyListening(error) || !(await socketComesBack(paths, clock))) throw error;
      return attempt(giveUp.signal);
    });
  } catch (error) {
    giveUp.signal.throwIfAborted();
    // Connections queue up at a suspended supervisor until no more fit, and it cannot replace a lost socket.
    const suspended = whySuspended(paths);
    throw suspended ? new Silent(suspended) : error;
  } finally {
    stopLooking();
  }
}

/** A supervisor whose socket was deleted listens again in a moment. */
async function socketComesBack(paths: Paths, clock: Clock): Promise<boolean> {
  const holder = notedHolder(paths);
  if (!holder || holder.pid === process.pid) return false;
  for (let tries = 0; tries < SOCKET_WAIT.tries && isRunning(holder); tries += 1) {
    if (existsSync(paths.socket)) return true;
    await sleep(clock, SOCKET_WAIT.ms);
  }
  return false;
}

/** Pings an open connection. `heard` is to be called for every sign of life. */
export function watchSilence(
  paths: Paths,
  ping: () => void,
  onSilence: OnSilence,
  clock: Clock = systemClock,
) {
  let unanswered = 0;
  let told: string | null = null;
  function tell(reason: string | null): void {
    if (reason === told) return;
    told = reason;
    onSilence(reason);
  }
  const stop = every(clock, LOOK_MS, () => {
    if (unanswered === 0) ping();
    else tell(whySuspended(paths) ?? (unanswered >= LOOKS.untilBusy ? whyBusy(paths) : null));
    unanswered += 1;
  });
  function heard(): void {
    unanswered = 0;
    tell(null);
  }
  return { heard, stop };
}

/** Taking a home's lock, or else reaching or naming whoever has it. */
import { existsSync } from 'node:fs';
import { ApiConnection } from '../../api/connection.ts';
import { localHolder, notedHolder, noteHolder } from '../../api/holder.ts';
import type { Paths } from '../../config/paths.ts';
import { Problem } from '../../model/problem.ts';
import { tryLock } from '../../store/lock.ts';
import { systemClock as clock, sleep } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';

const RETRY_MS = 50;
/** A holder with a note listens once it has started, however long its store takes. Reeve 0.1 may never listen again. */
const WAIT_MS = { withNote: 120_000, without: 20_000 };
/** Long enough for a process of this machine to write its note, or to let go as it is killed. */
const UNKNOWN_HOLDER_TRIES = 20;

export interface Lock {
  release(): void;
}

/** Null if another has it. */
export function takeLock(paths: Paths): Lock | null {
  const lock = tryLock(paths.lock);
  if (!lock) return null;
  const removeNote = noteHolder(paths);
  return {
    release() {
      removeNote();
      lock.release();
    },
  };
}

/** Null if another supervisor serves this home. */
export async function becomeTheOne(paths: Paths, environment: Environment): Promise<Lock | null> {
  const found = await lockOrHolder(paths, environment, () => takeLock(paths));
  if (!(found instanceof ApiConnection)) return found;
  found.close();
  return null;
}

/** Null only if no supervisor has this home, here or on another machine. */
export async function findSupervisor(paths: Paths, environment: Environment): Promise<ApiConnection | null> {
  const connection = await ApiConnection.open(environment);
  if (connection || !existsSync(paths.lock)) return connection;
  const found = await lockOrHolder(paths, environment, () => tryLock(paths.lock));
  if (found instanceof ApiConnection) return found;
  found.release();
  return null;
}

/** The holder may be starting or stopping, so this waits until it either answers or lets go. */
async function lockOrHolder(paths: Paths, environment: Environment, take: () => Lock | null) {
  const since = performance.now();
  for (let unknown = 0; ; await sleep(clock, RETRY_MS)) {
    const found = take() ?? (await ApiConnection.open(environment));
    if (found) return found;
    const holder = localHolder(paths);
    unknown = holder ? 0 : unknown + 1;
    if (unknown === UNKNOWN_HOLDER_TRIES) throw heldElsewhere(paths);
    const limit = holder?.pid === notedHolder(paths)?.pid ? WAIT_MS.withNote : WAIT_MS.without;
    if (holder && performance.now() - since > limit) {
      const cause = `The supervisor (pid ${holder.pid}) does not listen on ${paths.socket}.`;
      throw new Problem(
        'failed',
        `${cause} It may be starting or stopping. If this lasts, run \`kill ${holder.pid}\`.`,
      );
    }
  }
}

function heldElsewhere(paths: Paths): Problem {
  const machine = notedHolder(paths)?.host;
  const cause = `A supervisor on ${machine ? `the machine ${machine}` : 'another machine'} is using ${paths.state}.`;
  return new Problem(
    'failed',
    `${cause} Run \`reeve daemon stop\` there, or set REEVE_HOME here to a directory that the two do not share.`,
  );
}

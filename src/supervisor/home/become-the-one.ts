import { ApiConnection } from '../../api/connection.ts';
import type { Paths } from '../../config/paths.ts';
import { Problem } from '../../model/problem.ts';
import { tryLock } from '../../store/lock.ts';
import { systemClock as clock, sleep } from '../../system/clock.ts';
import { ownEnvironment } from '../../system/environment.ts';

const LOCK_WAIT_MS = 20_000;

/** The holder of the lock may be starting or stopping, so this waits until it either answers or lets go. */
export async function becomeTheOne(paths: Paths): Promise<ReturnType<typeof tryLock>> {
  const deadline = clock.now() + LOCK_WAIT_MS;
  while (clock.now() < deadline) {
    const lock = tryLock(paths.lock);
    if (lock) return lock;
    const other = await ApiConnection.open(ownEnvironment());
    other?.close();
    if (other) return null;
    await sleep(clock, 50);
  }
  const cause = `A supervisor holds ${paths.lock} but does not answer on ${paths.socket}.`;
  throw new Problem('failed', `${cause} End it with \`kill\`; its pid is in ${paths.supervisorLog}.`);
}

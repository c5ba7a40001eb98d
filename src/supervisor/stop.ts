import { existsSync, rmSync } from 'node:fs';
import { type ApiConnection, checkMayAct } from '../api/connection.ts';
import { createDirectories, type Paths, resolvePaths } from '../config/paths.ts';
import { Problem } from '../model/problem.ts';
import { sleep, systemClock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { findProcess, isRunning } from '../system/process-table.ts';
import { Processes } from '../system/processes.ts';
import { findSupervisor, takeLock } from './home/lock.ts';

const STOP_WAIT_MS = 30_000;

/**
 * Stops the supervisor, of whatever version, and ends any agents that a crashed one left running.
 * Resolves when they are all gone, with whether a supervisor was running.
 */
export async function stopSupervisor(environment: Environment): Promise<boolean> {
  checkMayAct(environment);
  const paths = resolvePaths(environment);
  const connection = await findSupervisor(paths, environment);
  if (connection) await askToStop(connection);

  if (existsSync(paths.state)) {
    createDirectories(paths);
    // Without the lock, a new supervisor has started and the agents are its own.
    const lock = takeLock(paths);
    if (lock) await clearAway(paths).finally(lock.release);
  }
  return connection !== null;
}

/** Ends every agent and removes the sockets. The caller must hold the supervisor's lock. */
export async function clearAway(paths: Paths): Promise<void> {
  await new Processes(paths).endUnclaimed();
  rmSync(paths.sockets, { recursive: true, force: true });
}

async function askToStop(connection: ApiConnection): Promise<void> {
  const { pid } = connection.supervisor;
  const supervisor = findProcess(pid);
  await connection.call('supervisor/stop', {}).finally(() => connection.close());
  const deadline = systemClock.now() + STOP_WAIT_MS;
  while (supervisor && isRunning(supervisor)) {
    if (systemClock.now() > deadline) {
      throw new Problem(
        'failed',
        `The supervisor did not stop. Run \`kill -9 ${pid}\`, then this command again.`,
      );
    }
    await sleep(systemClock, 20);
  }
}

import { existsSync, rmSync } from 'node:fs';
import { type ApiConnection, CutOff, checkMayAct } from '../api/connection.ts';
import { untilRestarted } from '../api/hand-over.ts';
import type { Result } from '../api/methods.ts';
import { createDirectories, type Paths, resolvePaths } from '../config/paths.ts';
import { Journal } from '../git/journal.ts';
import { sweepLeftPlaceholders } from '../sandbox/left-placeholders.ts';
import type { Environment } from '../system/environment.ts';
import { fileLog } from '../system/log.ts';
import { findProcess } from '../system/process-table.ts';
import { Processes } from '../system/processes.ts';
import { untilEnded } from './home/ended.ts';
import { findSupervisor, takeLock } from './home/lock.ts';

/** One that was ending already, as by SIGTERM, has paused nothing for this stop. */
type Stopped = Result<'supervisor/stop'> | 'was-ending';

/**
 * Stops the supervisor, of whatever version, and ends any agents that a crashed one left running.
 * Resolves when they are all gone, with what was paused, or with null if no supervisor was running.
 */
export async function stopSupervisor(environment: Environment): Promise<Stopped | null> {
  checkMayAct(environment);
  const paths = resolvePaths(environment);
  const connection = await findSupervisor(paths, environment);
  const stopped = connection && (await askToStop(connection));
  // A restart that came first is about to start another.
  if ((!stopped || stopped === 'was-ending') && (await untilRestarted(paths)))
    return stopSupervisor(environment);

  if (existsSync(paths.state)) {
    createDirectories(paths);
    // Without the lock, a new supervisor has started and the agents are its own.
    const lock = takeLock(paths);
    const journal = new Journal(paths.journal, environment, fileLog(paths.supervisorLog));
    if (lock) await Promise.all([clearAway(paths), journal.stopAll()]).finally(lock.release);
  }
  return stopped;
}

/** Ends every agent and removes the sockets and placeholders. The caller must hold the supervisor's lock. */
export async function clearAway(paths: Paths): Promise<void> {
  await new Processes(paths).endUnclaimed();
  sweepLeftPlaceholders(paths.agentFiles);
  rmSync(paths.sockets, { recursive: true, force: true });
}

async function askToStop(connection: ApiConnection): Promise<Stopped> {
  const supervisor = findProcess(connection.supervisor.pid);
  const stopped = await connection
    .call('supervisor/stop', {})
    .catch((error): Stopped => {
      if (error instanceof CutOff) return 'was-ending';
      throw error;
    })
    .finally(() => connection.close());
  await untilEnded(supervisor);
  return stopped;
}

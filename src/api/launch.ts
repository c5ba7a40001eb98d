import { closeSync, openSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { createDirectories, resolvePaths } from '../config/paths.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { asStdio } from '../system/stdio.ts';

/** This file runs from the bundle, which lies one folder below the package's root. */
const LAUNCHER = fileURLToPath(new URL('../bin/reeve.js', import.meta.url));

export const SUPERVISOR_COMMAND = [process.execPath, LAUNCHER, 'daemon', 'run'] as const;

/**
 * Starts a supervisor in a session of its own, away from this terminal. It reports `ready` once
 * a supervisor serves, be it itself or a rival that won the lock, or else what went wrong.
 */
export async function launchSupervisor(
  environment: Environment,
  paths = resolvePaths(environment),
): Promise<void> {
  createDirectories(paths);
  const log = openSync(paths.supervisorLog, 'a', 0o600);
  const [node, ...args] = SUPERVISOR_COMMAND;
  const child = execa(node, args, {
    cwd: '/',
    env: { ...environment, REEVE_HOME: paths.home },
    extendEnv: false,
    detached: true,
    cleanup: false,
    reject: false,
    ipc: true,
    stdio: ['ignore', asStdio(log), asStdio(log)],
  });
  closeSync(log);
  const report = await child.getOneMessage().catch(() => undefined);
  if (child.connected) child.disconnect();
  child.unref();
  if (report === 'ready') return;
  const unexplained = `The supervisor ended as it started. ${paths.supervisorLog} may say why.`;
  throw new Problem('failed', typeof report === 'string' ? report : unexplained);
}

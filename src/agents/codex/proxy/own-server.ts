/**
 * A `codex app-server` of the proxy's own. It is kept out of the supervisor's record of processes, as a
 * supervisor ends all that it finds there and cannot adopt.
 */
import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { LIMITS } from '../../../model/limits.ts';
import { Problem } from '../../../model/problem.ts';
import { type Clock, waitAtMost } from '../../../system/clock.ts';
import type { Environment } from '../../../system/environment.ts';
import { readLines } from '../../../system/lines.ts';
import { findProcess } from '../../../system/process-table.ts';
import { endFamily } from '../../../system/processes.ts';
import { writeLine } from './ordered-output.ts';
import type { Server } from './server.ts';

const GRACE_MS = 2000;

export async function startServer(
  executable: string,
  environment: Environment,
  clock: Clock,
): Promise<Server> {
  const mark = randomUUID();
  const child = execa(executable, ['app-server'], {
    env: { ...environment, REEVE_AGENT: '1', REEVE_PROCESS: mark },
    extendEnv: false,
    detached: true,
    reject: false,
    buffer: false,
    stderr: 'inherit',
  });
  if (child.pid === undefined) {
    throw new Problem(
      'failed',
      `Codex could not be started (${(await child).originalMessage}). Reinstall it.`,
    );
  }
  const leader = { pid: child.pid, startTime: findProcess(child.pid)?.startTime ?? 'ended', mark };
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
  // What it left behind may hold the pipe open.
  const cleared = exited.then(() => endFamily(leader));

  return {
    isShared: false,
    lines: readLines(child.stdout, LIMITS.agentRecordBytes),
    send: (line) => writeLine(child.stdin, line),
    async release() {
      // Codex ends by itself with its input, and saves its threads first.
      child.stdin.end();
      await waitAtMost(clock, GRACE_MS, exited);
      if (child.exitCode === null && child.signalCode === null) await endFamily(leader);
      await cleared;
      return (await exited) ?? undefined;
    },
  };
}

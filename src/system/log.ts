import { appendFileSync, copyFileSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../model/limits.ts';
import { DAY } from '../model/time-units.ts';

/** Takes what Reeve itself has to say. Never pass it an environment or a person's text. */
export type Log = (text: string) => void;

export function fileLog(path: string): Log {
  return (text) => {
    try {
      appendFileSync(path, `${new Date().toISOString()} ${text}\n`, { mode: 0o600 });
    } catch {
      // A full disk is reported where it stops real work.
    }
  };
}

/** Copies and truncates, since the processes that write these files keep them open. Old logs are removed. */
export function rotateLogs(directory: string, now: number): void {
  for (const name of readdirSync(directory)) {
    const path = join(directory, name);
    const { size, mtimeMs } = statSync(path);
    if (now - mtimeMs > LIMITS.logDays * DAY) {
      rmSync(path);
    } else if (name.endsWith('.log') && size > LIMITS.logBytes) {
      try {
        copyFileSync(path, `${path}.1`);
      } finally {
        // Even with no room for the copy: the store needs that room more.
        truncateSync(path);
      }
    }
  }
}

export function stackOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

/** Who holds a home's lock. A socket cannot tell: it is silent if that one is suspended, and dead if it is on another machine. */
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Paths } from '../config/paths.ts';
import { commandLineOf, findProcess, isRunning, type ProcessIdentity } from '../system/process-table.ts';

export interface Holder extends ProcessIdentity {
  host: string;
}

/** For whoever has just taken the lock. Returns the way to take the note back. */
export function noteHolder({ holder }: Paths): () => void {
  const startTime = findProcess(process.pid)?.startTime ?? '';
  const remove = () => rmSync(holder, { force: true });
  try {
    remove();
    writeFileSync(holder, `${hostname()}\n${process.pid}\n${startTime}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not keep a supervisor from starting, or from being stopped.
  }
  return remove;
}

/** A crash leaves the note behind, so it proves nothing by itself. It is read without zod, which `reeve status` does not load. */
export function notedHolder({ holder }: Paths): Holder | undefined {
  const [, host, pid, startTime] = /^(.+)\n(\d+)\n(.+)\n$/.exec(textOf(holder)) ?? [];
  return host && startTime ? { host, pid: Number(pid), startTime } : undefined;
}

/** The holder, if it runs on this machine, under whatever name the machine had then. */
export function localHolder(paths: Paths): ProcessIdentity | undefined {
  const noted = notedHolder(paths);
  if (noted && isRunning(noted)) return noted;
  return noted && noted.host !== hostname() ? undefined : holderWithoutNote(paths);
}

/** Reeve 0.1 leaves no note. Linux lists who locks a file, and elsewhere the log has the pid. */
function holderWithoutNote({ lock, supervisorLog }: Paths): ProcessIdentity | undefined {
  const inode = statSync(lock, { bigint: true, throwIfNoEntry: false })?.ino;
  const locking = textOf('/proc/locks').matchAll(new RegExp(`POSIX .* (\\d+) \\w+:\\w+:${inode} `, 'g'));
  const logged = [...textOf(supervisorLog).matchAll(/ started, pid (\d+)$/gm)].slice(-1);
  const found = [...locking, ...logged]
    .map(([, pid]) => Number(pid))
    .find((pid) => pid !== process.pid && / daemon (run|stop)\b/.test(commandLineOf(pid)));
  return found === undefined ? undefined : findProcess(found);
}

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Reads the operating system's list of processes: from /proc where there is one, else from `ps`. */
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** A pid alone may have been given to another process since. */
export interface ProcessIdentity {
  pid: number;
  startTime: string;
}

export interface ProcessEntry extends ProcessIdentity {
  parent: number;
  group: number;
}

const hasProc = existsSync('/proc/self/stat');

/** Zombies are left out: they have ended. */
export function listProcesses(): ProcessEntry[] {
  if (!hasProc) return readPs(['-ax']);
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => findProcess(Number(pid)) ?? []);
}

export function findProcess(pid: number): ProcessEntry | undefined {
  if (!hasProc) return readPs(['-p', String(pid)])[0];
  const stat = readIfThere(`/proc/${pid}/stat`);
  // The command's name stands in brackets, and may hold anything.
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || state === 'Z') return undefined;
  return { pid, parent: Number(parent), group: Number(group), startTime: `${bootId}:${rest[16]}` };
}

export function isRunning({ pid, startTime }: ProcessIdentity): boolean {
  return findProcess(pid)?.startTime === startTime;
}

/** Whether a process started with `NAME=value` in its environment. Always false without /proc. */
export function hasVariable(pid: number, assignment: string): boolean {
  return readIfThere(`/proc/${pid}/environ`).split('\0').includes(assignment);
}

const bootId = readIfThere('/proc/sys/kernel/random/boot_id').trim();

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

function readPs(selection: string[]): ProcessEntry[] {
  let table: string;
  try {
    const args = [...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart='];
    table = execFileSync('/bin/ps', args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } });
  } catch {
    return [];
  }
  return table.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...started] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), startTime: started.join(' ') }];
  });
}

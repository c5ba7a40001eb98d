/** Reads the operating system's list of processes: from /proc where there is one, else from `ps`. */
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { readAssignments, runPs } from './ps.ts';

/** A pid alone may have been given to another process since. */
export interface ProcessIdentity {
  pid: number;
  startTime: string;
}

export interface ProcessEntry extends ProcessIdentity {
  parent: number;
  group: number;
}

export const hasProc = existsSync('/proc/self/stat');

/** Zombies are left out: they have ended. */
export function listProcesses(): ProcessEntry[] {
  if (!hasProc) return readPs(['-ax']);
  return listPids().flatMap((pid) => findProcess(Number(pid)) ?? []);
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

/** As by SIGSTOP or Ctrl+Z, until SIGCONT. */
export function isSuspended(pid: number): boolean {
  if (!hasProc) return runPs(['-o', 'stat=', '-p', String(pid)])[0]?.[0]?.startsWith('T') ?? false;
  const stat = readIfThere(`/proc/${pid}/stat`);
  return stat[stat.lastIndexOf(')') + 2] === 'T';
}

/** Whether a process started with `NAME=value` in its environment. macOS does not tell that of Apple's own programs. */
export function hasVariable(pid: number, assignment: string): boolean {
  if (!hasProc) return holds(readAssignments(['-p', String(pid)]).get(pid), assignment);
  return readIfThere(`/proc/${pid}/environ`).split('\0').includes(assignment);
}

/** Those of the processes that started with all of these. Without /proc, much quicker than asking about each. */
export function havingVariables(processes: ProcessEntry[], ...assignments: string[]): ProcessEntry[] {
  const byPid = hasProc || processes.length === 0 ? undefined : readAssignments(['-A']);
  return processes.filter(({ pid }) =>
    assignments.every((assignment) =>
      byPid ? holds(byPid.get(pid), assignment) : hasVariable(pid, assignment),
    ),
  );
}

/** The environment that a process started with. Without /proc, a value that holds ` NAME=` is cut there. */
export function variablesOf(pid: number): Record<string, string> {
  const assignments = hasProc
    ? readIfThere(`/proc/${pid}/environ`).split('\0')
    : (readAssignments(['-p', String(pid)]).get(pid) ?? '').split(/ (?=\w+=)/);
  return Object.fromEntries(assignments.filter(Boolean).map((assignment) => assignment.split(/=(.*)/s, 2)));
}

function holds(assignments: string | undefined, assignment: string): boolean {
  return `${assignments} `.includes(` ${assignment} `);
}

/** Its program and arguments, with spaces between. Empty if it has ended. */
export function commandLineOf(pid: number): string {
  const words = hasProc
    ? readIfThere(`/proc/${pid}/cmdline`).split('\0')
    : runPs(['-ww', '-o', 'command=', '-p', String(pid)]).flat();
  return words.join(' ').trim();
}

/** Whether this process started it, directly or not. */
export function isOffspring(pid: number): boolean {
  const parent = findProcess(pid)?.parent;
  return parent === process.pid || (parent !== undefined && parent > 1 && isOffspring(parent));
}

/** Without /proc there is no `cwd`, and an argument with spaces comes in pieces. */
export interface RunningProgram {
  pid: number;
  args: string[];
  cwd?: string;
}

/** The processes whose program has a file name that matches. */
export function findPrograms(name: RegExp): RunningProgram[] {
  const all = hasProc
    ? listPids().map((pid) => [pid, ...readIfThere(`/proc/${pid}/cmdline`).split('\0')])
    : runPs(['-axww', '-o', 'pid=,command=']);
  return all
    .filter(([, program = '']) => name.test(basename(program)))
    .map(([pid, , ...args]) => ({ pid: Number(pid), args, cwd: directoryOf(Number(pid)) }));
}

function directoryOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

function listPids(): string[] {
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name));
}

const bootId = readIfThere('/proc/sys/kernel/random/boot_id').trim();

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function readPs(selection: string[]): ProcessEntry[] {
  const rows = runPs([...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart=']);
  return rows.flatMap(([pid, parent, group, state, ...started]) => {
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), startTime: started.join(' ') }];
  });
}

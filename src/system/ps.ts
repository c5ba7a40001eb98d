/** What `ps` tells, for systems without /proc. */
import { execFileSync } from 'node:child_process';

const isLinux = process.platform === 'linux';
const isMac = process.platform === 'darwin';

/** Linux's procps, macOS and the other BSDs each spell it their own way. */
const WITH_VARIABLES = isLinux ? 'e' : isMac ? '-E' : '-e';

/** Dates stay as in the C locale, which would have all but ASCII replaced. */
const ENVIRONMENT = { LC_CTYPE: isMac ? 'UTF-8' : 'C.UTF-8', TZ: 'UTC' };

/** The words of each line. */
export function runPs(args: string[]): string[][] {
  return linesOf(args).map((line) => line.trim().split(/\s+/));
}

/**
 * By pid, the assignments that the processes started with, each after a space. `ps` appends them to the
 * arguments, which are cut off here, so that a `grep NAME=value` does not pass for a process that has that variable.
 */
export function readAssignments(selection: string[]): Map<number, string> {
  const whole = commandsBy([...selection, WITH_VARIABLES]);
  const commands = commandsBy(selection);
  const assignments = new Map<number, string>();
  for (const [pid, text] of whole) {
    const command = commands.get(pid);
    // One that has become another program between the two calls is read again.
    if (command !== undefined)
      assignments.set(pid, text.startsWith(command) ? text.slice(command.length) : assignmentsOf(pid));
  }
  return assignments;
}

function assignmentsOf(pid: number): string {
  const selection = ['-p', String(pid)];
  const text = commandsBy([...selection, WITH_VARIABLES]).get(pid) ?? '';
  const command = commandsBy(selection).get(pid);
  return command !== undefined && text.startsWith(command) ? text.slice(command.length) : '';
}

function commandsBy(args: string[]): Map<number, string> {
  const rows = linesOf([...args, '-ww', '-o', 'pid=,command=']).map((line) => /^ *(\d+) (.*)/s.exec(line));
  return new Map(rows.flatMap((row) => (row ? [[Number(row[1]), row[2]?.trimEnd() ?? '']] : [])));
}

function linesOf(args: string[]): string[] {
  try {
    return execFileSync('/bin/ps', args, { encoding: 'utf8', env: ENVIRONMENT, maxBuffer: Infinity }).split(
      '\n',
    );
  } catch {
    // It fails when no process matches.
    return [];
  }
}

/**
 * On Linux, only a mount keeps a missing path from being made, and a mount needs something to lie on. These
 * placeholders are in the real tree while a command runs: empty folders, which git ignores, and stand-ins.
 * Removing one frees its path in every sandbox, so commands share a lock on its folder, and the last one sweeps.
 */
import { existsSync, lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { namesIn } from '../system/files.ts';
import type { Boundary } from './boundary.ts';
import { quoted } from './quoted.ts';

/** Lines for `/bin/sh`. */
export interface Placeholders {
  /** Runs the line with all of them in place. */
  around(line: string): string;
  /** Removes those that no command needs, whichever process made them. */
  sweep: string;
}

export function placeholdersOf({ readOnly, standIns }: Boundary): Placeholders {
  if (process.platform !== 'linux') return { around: (line) => line, sweep: ':' };
  const folders = [...new Set(readOnly.filter(isVacant).map(firstMissing))];
  const parents = [...new Set([...folders, ...standIns.map(({ path }) => path)].map(dirname))].sort();
  const make = [
    ...(folders.length > 0 ? [`mkdir -p ${quoted(...folders)}`] : []),
    ...standIns.map(
      ({ path, text }) => `{ [ -e ${quoted(path)} ] || printf %s ${quoted(text)} >${quoted(path)}; }`,
    ),
  ];
  const sweepIn = (parent: string) => {
    const isHere = (path: string) => dirname(path) === parent;
    const removals = [
      ...standIns
        .filter(({ path }) => isHere(path))
        .map(
          ({ path, text }) =>
            `read -r text <${quoted(path)} && [ "$text" = ${quoted(text.trim())} ] && rm ${quoted(path)}`,
        ),
      ...(folders.some(isHere) ? [`rmdir ${quoted(...folders.filter(isHere))}`] : []),
    ];
    return `{ flock --exclusive --nonblock 9 && { ${removals.join('; ')}; }; } 2>/dev/null 9<${quoted(parent)}`;
  };
  // The command must not inherit the lock: through it, it could write past the mounts.
  const locks = parents.flatMap((parent) => ['flock', '--shared', '--close', parent]);
  return {
    around: (line) => quoted(...locks, '/bin/sh', '-c', [...make, `exec ${line}`].join(' && ')),
    sweep: [...parents.map(sweepIn), ':'].join('; '),
  };
}

/** An empty folder may be another command's placeholder. */
function isVacant(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return !stats || (stats.isDirectory() && namesIn(path).length === 0);
  } catch {
    return false;
  }
}

function firstMissing(path: string): string {
  return existsSync(dirname(path)) ? path : firstMissing(dirname(path));
}

/**
 * On Linux, only a mount keeps a missing path from being made, and a mount needs something to lie on. These
 * placeholders are in the real tree while a command runs: empty folders and files, and stand-ins.
 * Removing one frees its path in every sandbox, so commands share a lock on its folder, and the last one sweeps.
 */
import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isMarked, isPlaceholderFile, needsFile } from '../git/placeholders.ts';
import { quoted } from '../system/command-line.ts';
import { namesIn } from '../system/files.ts';
import type { Boundary } from './boundary.ts';
import type { StandIn } from './git-places.ts';

export interface Placeholders {
  paths: string[];
  /** The same for a `PlaceholderRecord`. */
  entries: string[];
  /** A line for `/bin/sh` that makes those that are missing. It takes no lock. */
  make: string;
  /** A line that runs this one with all of them in place. */
  around(line: string): string;
  /** A line that removes those that no command needs, whichever process made them. */
  sweep: string;
}

/** Claude Code makes this empty folder in the `.claude` of each folder that a command may write, and leaves it there. */
const CLAUDES_STAGING = '.cc-writes';

export function placeholdersOf({ readOnly, standIns }: Boundary): Placeholders {
  if (process.platform !== 'linux')
    return { paths: [], entries: [], make: ':', around: (line) => line, sweep: ':' };
  const vacant = [...new Set(readOnly.filter(isVacant).map(firstMissing))];
  const folders = vacant.filter((path) => !needsFile(path));
  const paths = [...vacant, ...standIns.map(({ path }) => path)];
  const parents = [...new Set(paths.map(dirname))].sort();

  const files = [...vacant.filter(needsFile).map((path) => ({ path, text: '' })), ...standIns];
  // An OpenCode that starts meanwhile would fill a folder that it can write. Other programs may need to.
  const closed = folders.filter((path) => path.endsWith('opencode'));
  const open = folders.filter((path) => !closed.includes(path));
  // These modes are the mark that `isMarked` looks for.
  const make = [
    ...(closed.length > 0 ? [`mkdir -p -m 505 ${quoted(...closed)}`] : []),
    ...(open.length > 0 ? [`mkdir -p -m 705 ${quoted(...open)}`] : []),
    `(${['umask 173', ...files.map(fileLine)].join(' && ')})`,
  ].join(' && ');
  // The command must not inherit the lock: through it, it could write past the mounts.
  const locks = parents.flatMap((parent) => ['flock', '--shared', '--close', parent]);

  function sweepIn(parent: string): string {
    const isHere = (path: string) => dirname(path) === parent;
    // The commands of a Claude Code that is not Reeve's take no lock, but have this placeholder while they run.
    const claudes = quoted(join(parent, '.ripgreprc'));
    const ifUnchanged = (path: string, test: string) => `${test} && set -- "$@" ${quoted(path)}`;
    const steps = [
      `[ -f ${claudes} ] && [ ! -s ${claudes} ] && exit`,
      'set --',
      ...vacant
        .filter((path) => isHere(path) && needsFile(path))
        .map((path) => ifUnchanged(path, `[ ! -s ${quoted(path)} ]`)),
      ...standIns
        .filter(({ path }) => isHere(path))
        .map(({ path, text }) =>
          ifUnchanged(path, `read -r text <${quoted(path)} && [ "$text" = ${quoted(text.trim())} ]`),
        ),
      `rm -f "$@"`,
      ...(folders.some(isHere) ? [`rmdir ${quoted(...folders.filter(isHere).flatMap(withStaging))}`] : []),
    ];
    return `(flock --exclusive --nonblock 9 || exit; ${steps.join('; ')}) 2>/dev/null 9<${quoted(parent)}`;
  }

  return {
    paths,
    entries: paths.map((path) => (folders.includes(path) ? `${path}/` : path)),
    make,
    around: (line) => quoted(...locks, '/bin/sh', '-c', `${make} && exec ${line}`),
    sweep: [...parents.map(sweepIn), ':'].join('; '),
  };
}

function withStaging(folder: string): string[] {
  return basename(folder) === '.claude' ? [join(folder, CLAUDES_STAGING), folder] : [folder];
}

function fileLine({ path, text }: StandIn): string {
  return `{ [ -e ${quoted(path)} ] || printf %s ${quoted(text)} >${quoted(path)}; }`;
}

/** Missing, or another command's placeholder. An empty folder of the person's is not. */
function isVacant(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (needsFile(path)) return isPlaceholderFile(path);
    return stats.isDirectory() && isMarked(stats) && namesIn(path).every((name) => name === CLAUDES_STAGING);
  } catch {
    return false;
  }
}

function firstMissing(path: string): string {
  return isVacant(dirname(path)) ? firstMissing(dirname(path)) : path;
}

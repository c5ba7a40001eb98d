/** Looks at names in a directory, and at all that is in the new folders among them, to say what a checkpoint covers. */
import { accessSync, constants, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isMarked, isPlaceholder } from '../git/placeholders.ts';
import { Problem } from '../model/problem.ts';
import { codeOf } from '../system/error-code.ts';
import { statsOf } from '../system/files.ts';
import { inSlices } from '../system/in-slices.ts';
import { look, stampOf } from './disk.ts';
import { describeBytes } from './gaps.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import type { Limits, Omission } from './model.ts';
import { foldersAbove, lastPartOf, type Name, onDisk, toPath, within } from './names.ts';
import { refusePipes } from './pipes.ts';

/** Begins the name of a file that a restore has not finished writing. */
export const DRAFT_PREFIX = '.reeve-restoring-';
/** Git compares times by the second, so it can miss a second change to a file that is this new. */
export const SETTLING_MS = 1100;
/** Nor does the file system's clock tick more often than this. */
const TICK_MS = 20;

export class TooLarge extends Problem {
  constructor(what: string) {
    super(
      'failed',
      `The directory holds more than ${what}. Work in a smaller one, or list what is generated in .gitignore.`,
    );
  }
}

export interface Scope {
  directory: string;
  rules: IgnoreRules;
  limits: Limits;
  /** Reeve's own folders. */
  reserved: Set<Name>;
}

export interface Survey {
  /** With their modes. A link has none. */
  files: Map<Name, number | null>;
  folders: Map<Name, number>;
  omitted: Map<Name, Omission>;
  /** The files that had only just changed, with their stamps. */
  unsettled: Map<Name, string>;
}

/** `covered` names are known not to be ignored. `tracked` ones are covered though they are. */
export async function survey(
  scope: Scope,
  names: Name[],
  covered: Set<Name>,
  tracked: Name[],
): Promise<Survey> {
  const { directory, rules, limits } = scope;
  const found: Survey = { files: new Map(), folders: new Map(), omitted: new Map(), unsettled: new Map() };
  const forced = new Set(tracked.flatMap((name) => [...foldersAbove(name), name]));
  let [count, bytes] = [0, 0];
  for (let level = names; level.length > 0; ) {
    refusePipes(directory, level);
    const ignored = await rules.matching(level.filter((name) => !covered.has(name)));
    const isIgnored = (name: Name) => ignored.has(name) && !forced.has(name);
    count += level.filter((name) => !isIgnored(name)).length;
    if (count > limits.maxFiles) throw new TooLarge(`${limits.maxFiles.toLocaleString('en-US')} files`);
    const next: Name[][] = [];
    for await (const name of inSlices(level)) {
      const stats = look(onDisk(directory, name));
      if (stats === 'unreadable') found.omitted.set(name, stats);
      if (!stats || stats === 'unreadable' || isNoWork(directory, name, stats)) continue;
      const omission = isIgnored(name) ? 'ignored' : whyOmitted(scope, name, stats);
      if (omission) found.omitted.set(name, omission);
      else if (stats.isDirectory()) {
        found.folders.set(name, stats.mode & 0o7777);
        next.push(await namesIn(directory, name));
      } else {
        found.files.set(name, stats.isSymbolicLink() ? null : stats.mode & 0o7777);
        const age = Date.now() - stats.ctimeMs;
        if (age < SETTLING_MS) found.unsettled.set(name, age < TICK_MS ? 'unknown' : stampOf(stats));
        bytes += stats.size;
        if (bytes > limits.maxBytes) throw new TooLarge(describeBytes(limits.maxBytes));
      }
    }
    level = next.flat();
  }
  return found;
}

export async function namesIn(directory: string, folder: Name): Promise<Name[]> {
  const parts = await readdir(onDisk(directory, folder), 'latin1').catch((error) =>
    folder && ['ENOENT', 'ENOTDIR'].includes(String(codeOf(error))) ? [] : Promise.reject(error),
  );
  return parts.filter((part) => part !== '.git').map((part) => within(folder, part));
}

/** Pipes, sockets and devices have no content to keep. */
function isNoWork(directory: string, name: Name, stats: Stats): boolean {
  if (stats.isDirectory() || stats.isSymbolicLink()) return false;
  if (!stats.isFile() || lastPartOf(name).startsWith(DRAFT_PREFIX)) return true;
  return (stats.size === 0 || isMarked(stats)) && isPlaceholder(join(directory, toPath(name)));
}

export function whyOmitted(
  { directory, limits, reserved }: Scope,
  name: Name,
  stats: Stats,
): Omission | null {
  const refusedByGit = stats.isSymbolicLink() ? /(^|\/)\.git(modules)?$/i : /(^|\/)\.git$/i;
  if (reserved.has(name) || refusedByGit.test(name)) return 'reserved';
  if (stats.isSymbolicLink()) return null;
  try {
    accessSync(onDisk(directory, name), constants.R_OK | (stats.isDirectory() ? constants.X_OK : 0));
  } catch {
    return 'unreadable';
  }
  if (stats.isFile()) return stats.size > limits.maxFileBytes ? 'large' : null;
  // A sandbox leaves an empty `.git` where it protects one that is not there.
  const dotGit = statsOf(onDisk(directory, `${name}/.git`));
  const isRepository =
    dotGit && (dotGit.isFile() ? dotGit.size > 0 : statsOf(onDisk(directory, `${name}/.git/HEAD`)));
  return isRepository ? 'repository' : null;
}

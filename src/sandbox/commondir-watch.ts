/**
 * A `commondir` in a main checkout's `.git` leads git to other hooks and another config. Claude Code's sandbox cannot
 * be made to guard that name, and may delete the stand-in by which other sandboxes do. So the folder is watched.
 */
import { randomUUID } from 'node:crypto';
import { type FSWatcher, renameSync, unlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { isMarked, STAND_IN_TEXTS } from '../git/placeholders.ts';
import type { Cancel } from '../system/clock.ts';
import { readText, statsOf } from '../system/files.ts';

const NAME = 'commondir';
/** A stand-in is empty for an instant while it is written. */
const WRITING_MS = 2000;
const SHOWN_LENGTH = 200;

export interface Planted {
  path: string;
  /** Null if it was no readable file. */
  text: string | null;
  isRemoved: boolean;
}

/** A session whose commands can write the folder. */
export interface Suspect {
  isRunningCommand(): boolean;
  onPlanted(planted: Planted): void;
}

/** By folder. Whoever removed the file first would otherwise keep the others from seeing it. */
const watches = new Map<string, { suspects: Set<Suspect>; watcher: FSWatcher | null; stuck?: number }>();

export function watchCommondir(folder: string, suspect: Suspect): Cancel {
  const entry = watches.get(folder) ?? { suspects: new Set<Suspect>(), watcher: watcherOn(folder) };
  watches.set(folder, entry);
  entry.suspects.add(suspect);
  return () => {
    entry.suspects.delete(suspect);
    if (entry.suspects.size > 0) return;
    entry.watcher?.close();
    watches.delete(folder);
  };
}

/** Also to be called now and then: the system may have no watch to spare, and does not report every write. */
export function checkCommondir(folder: string): void {
  const entry = watches.get(folder);
  const path = join(folder, NAME);
  const stats = statsOf(path);
  if (!entry || !stats) return;
  const text = readText(path);
  const isBeingWritten = stats.size === 0 && Date.now() - stats.ctimeMs < WRITING_MS;
  if (stats.isFile() && stats.nlink === 1 && (isBeingWritten || text === STAND_IN_TEXTS.commondir)) return;
  // A stand-in may have been swept, or made anew, between the two looks.
  if (!text && stats.isFile() && isMarked(stats) && statsOf(path)?.ctimeMs !== stats.ctimeMs) return;

  const isRemoved = remove(path);
  // That breaks git, but leads it nowhere. Claude Code makes one where it has seen a stand-in that is gone.
  if (stats.isFile() && stats.size === 0 && stats.nlink === 1) return;
  if (!isRemoved && entry.stuck === stats.ctimeMs) return;
  entry.stuck = isRemoved ? undefined : stats.ctimeMs;
  // Nothing tells who wrote a file.
  const running = [...entry.suspects].filter((suspect) => suspect.isRunningCommand());
  for (const suspect of running.length > 0 ? running : [...entry.suspects])
    suspect.onPlanted({ path, text: text?.trim().slice(0, SHOWN_LENGTH) ?? null, isRemoved });
}

function watcherOn(folder: string): FSWatcher | null {
  try {
    return watch(folder, { persistent: false }, (_, name) => {
      if (name === NAME) checkCommondir(folder);
    }).on('error', () => {});
  } catch {
    return null;
  }
}

/** A folder is only moved aside: while it was emptied, a command could swap a part of it for a link. */
function remove(path: string): boolean {
  try {
    if (statsOf(path)?.isDirectory()) renameSync(path, `${path}-removed-${randomUUID()}`);
    else unlinkSync(path);
    return true;
  } catch {
    return !statsOf(path);
  }
}

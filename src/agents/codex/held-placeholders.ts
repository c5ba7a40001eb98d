/**
 * Keeps the sandbox's placeholders in place while a thread works. Otherwise Codex makes its own for each command:
 * empty files, which show in git, and which one command removes while the next is mounting them.
 */
import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { isPlaceholderFile } from '../../git/placeholders.ts';
import { writeExcludes } from '../../sandbox/git-excludes.ts';
import { hold } from '../../sandbox/hold.ts';
import type { PlaceholderRecord } from '../../sandbox/left-placeholders.ts';
import { type Placeholders, placeholdersOf } from '../../sandbox/placeholders.ts';
import { quoted } from '../../system/command-line.ts';
import { realPath } from '../../system/real-path.ts';
import type { Bounds } from './config/boundary.ts';

interface Held {
  bounds: Bounds;
  paths: string[];
  release(): void;
}

export class HeldPlaceholders {
  /** Of the mode in force, if that needs any. */
  bounds: Bounds | undefined;
  private held: Held | undefined;

  constructor(
    private readonly record: PlaceholderRecord,
    private readonly isAtWork: () => boolean,
  ) {}

  /** Makes or sweeps them before it returns, so that none is seen once a turn has ended. */
  update(isNeeded = this.isAtWork()): void {
    const bounds = isNeeded && process.platform === 'linux' ? this.bounds : undefined;
    if (this.held?.bounds === bounds) return;
    this.held?.release();
    this.held = undefined;
    if (!bounds) return;
    const placeholders = placeholdersFor(bounds);
    this.record.note(placeholders.entries);
    this.held = { bounds, paths: placeholders.paths, release: hold(placeholders) };
  }

  /** For an approved edit, which could not write where a placeholder lies. */
  vacate(files: string[]): void {
    const { held } = this;
    if (!held) return;
    const wanted = files.map((file) => realPath(file) ?? file);
    const vacated = held.paths.filter((path) => wanted.some((file) => `${file}/`.startsWith(`${path}/`)));
    for (const path of vacated) {
      try {
        if (isPlaceholderFile(path)) rmSync(path);
        else rmdirSync(path);
      } catch {
        // It is no longer empty.
      }
    }
    held.paths = held.paths.filter((path) => !vacated.includes(path));
    hideFromGit(held.bounds, held.paths);
  }

  close(): void {
    this.bounds = undefined;
    this.update();
    this.record.sweep();
  }
}

/** Hides them from git at once. */
export function placeholdersFor(bounds: Bounds): Placeholders {
  const placeholders = placeholdersOf(bounds.boundary);
  const { paths, sweep } = placeholders;
  hideFromGit(bounds, paths);
  return {
    ...placeholders,
    sweep: bounds.excludes ? `${sweep}; rm -rf ${quoted(bounds.excludes.folder)}` : sweep,
  };
}

function hideFromGit({ excludes }: Bounds, paths: string[]): void {
  if (!excludes) return;
  try {
    mkdirSync(excludes.folder, { recursive: true });
    writeExcludes(excludes.folder, excludes.roots, paths, excludes.environment);
  } catch {
    // Where git's folder cannot be written, nothing can be committed either.
  }
}

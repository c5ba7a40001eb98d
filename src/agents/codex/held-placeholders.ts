/**
 * Keeps the sandbox's placeholders in place while a thread works. Otherwise Codex makes its own for each command:
 * empty files, which show in git, and which one command removes while the next is mounting them.
 */
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isEmptyAndReadOnly, needsFile } from '../../git/placeholders.ts';
import { writeExcludes } from '../../sandbox/git-excludes.ts';
import { type Placeholders, placeholdersOf } from '../../sandbox/placeholders.ts';
import { quoted } from '../../sandbox/quoted.ts';
import { SYSTEM_PATH } from '../../sandbox/scripts.ts';
import { realPath } from '../../system/real-path.ts';
import type { Bounds } from './config/boundary.ts';

const SHELL_WAIT_MS = 2000;

interface Held {
  bounds: Bounds;
  paths: string[];
  release(): void;
}

export class HeldPlaceholders {
  /** Of the mode in force, if that needs any. */
  bounds: Bounds | undefined;
  private held: Held | undefined;

  constructor(private readonly isAtWork: () => boolean) {}

  /** Makes or sweeps them before it returns, so that none is seen once a turn has ended. */
  update(isNeeded = this.isAtWork()): void {
    const bounds = isNeeded && process.platform === 'linux' ? this.bounds : undefined;
    if (this.held?.bounds === bounds) return;
    this.held?.release();
    this.held = bounds && hold(bounds);
  }

  /** For an approved edit, which could not write where a placeholder lies. */
  vacate(files: string[]): void {
    const { held } = this;
    if (!held) return;
    const wanted = files.map((file) => realPath(file) ?? file);
    const vacated = held.paths.filter((path) => wanted.some((file) => `${file}/`.startsWith(`${path}/`)));
    for (const path of vacated) {
      try {
        if (isEmptyAndReadOnly(path)) rmSync(path);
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
  }
}

/** Hides them from git at once. Its lines also make the files among them, which Codex would make and remove. */
export function placeholdersFor(bounds: Bounds): Placeholders {
  const { paths, around, sweep } = placeholdersOf(bounds.boundary);
  const make = paths
    .filter(needsFile)
    .map((path) => `[ -e ${quoted(path)} ] || (umask 222; : >${quoted(path)})`);
  hideFromGit(bounds, paths);
  return {
    paths,
    around: (line) => around(quoted('/bin/sh', '-c', [...make, `exec ${line}`].join('; '))),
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

/** A lock lasts as long as the descriptor that it was taken on. Where this fails, Codex's own placeholders do. */
function hold(bounds: Bounds): Held {
  const { paths, around, sweep } = placeholdersFor(bounds);
  const folders = [...new Set(paths.map(dirname))].filter(existsSync).map((folder) => openSync(folder, 'r'));
  runShell(
    [...folders.map((_, index) => `flock --shared ${index + 3}`), around('true')].join(' && '),
    folders,
  );
  return {
    bounds,
    paths,
    release() {
      for (const folder of folders) closeSync(folder);
      runShell(sweep, []);
    },
  };
}

function runShell(script: string, descriptors: number[]): void {
  spawnSync('/bin/sh', ['-c', script], {
    cwd: '/',
    env: { PATH: `${SYSTEM_PATH}:${process.env.PATH}` },
    stdio: ['ignore', 'ignore', 'ignore', ...descriptors],
    timeout: SHELL_WAIT_MS,
  });
}

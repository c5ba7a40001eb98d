/**
 * Keeps the sandbox's placeholders in place while a thread works. Otherwise Codex makes its own for each command:
 * empty files, which show in git, and which one command removes while the next is mounting them.
 */
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Boundary } from '../../sandbox/boundary.ts';
import { placeholdersOf } from '../../sandbox/placeholders.ts';
import { SYSTEM_PATH } from '../../sandbox/scripts.ts';
import { realPath } from '../../system/real-path.ts';

const SHELL_WAIT_MS = 2000;

export class HeldPlaceholders {
  /** Of the mode in force, if that needs any. */
  boundary: Boundary | undefined;
  private held: { boundary: Boundary; release(): void } | undefined;

  constructor(private readonly isAtWork: () => boolean) {}

  /** Makes or sweeps them before it returns, so that none is seen once a turn has ended. */
  update(isNeeded = this.isAtWork()): void {
    const boundary = isNeeded && process.platform === 'linux' ? this.boundary : undefined;
    if (this.held?.boundary === boundary) return;
    this.held?.release();
    this.held = boundary && { boundary, release: hold(boundary) };
  }

  /** For an approved edit, which could not put a file where a placeholder lies. */
  vacate(paths: string[]): void {
    const guarded = this.held?.boundary.readOnly ?? [];
    for (const path of paths.filter((each) => guarded.includes(realPath(each) ?? each))) {
      try {
        rmdirSync(path);
      } catch {
        // It is a file or a folder of the person's.
      }
    }
  }

  close(): void {
    this.boundary = undefined;
    this.update();
  }
}

/** A lock lasts as long as the descriptor that it was taken on. Where this fails, Codex's own placeholders do. */
function hold(boundary: Boundary): () => void {
  const { around, sweep } = placeholdersOf(boundary);
  const paths = [...boundary.readOnly, ...boundary.standIns.map(({ path }) => path)];
  const folders = [...new Set(paths.map(dirname))].filter(existsSync).map((folder) => openSync(folder, 'r'));
  runShell(
    [...folders.map((_, index) => `flock --shared ${index + 3}`), around('true')].join(' && '),
    folders,
  );
  return () => {
    for (const folder of folders) closeSync(folder);
    runShell(sweep, []);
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

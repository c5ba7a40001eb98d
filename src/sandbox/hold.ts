/**
 * Keeps placeholders in place for an agent that starts its own sandbox. It would otherwise make its own for each
 * command, and remove them from under the commands of other sessions.
 */
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { looksVacant } from '../git/placeholders.ts';
import type { Cancel, Clock } from '../system/clock.ts';
import type { Placeholders } from './placeholders.ts';
import { SYSTEM_PATH } from './scripts.ts';

const SHELL_WAIT_MS = 2000;
const FIRST_SWEEP_MS = 200;
const LAST_SWEEP_MS = 30_000;

/** Returns what lets go of them, and sweeps. A lock lasts as long as the descriptor that it was taken on. */
export function hold({ paths, make, sweep }: Placeholders): () => void {
  const folders = [...new Set(paths.map(dirname))].filter(existsSync).map((folder) => openSync(folder, 'r'));
  runShell([...folders.map((_, index) => `flock --shared ${index + 3}`), make].join(' && '), folders);
  return () => {
    for (const folder of folders) closeSync(folder);
    runShell(sweep, []);
  };
}

/**
 * Claude Code may report an interrupted command before it has removed its own placeholders, beside which a sweep
 * leaves ours. So this sweeps again, ever more rarely, while any is left.
 */
export function sweepUntilGone({ paths, sweep }: Placeholders, clock: Clock): Cancel {
  let cancel: Cancel | undefined;
  function sweepIn(milliseconds: number): void {
    if (milliseconds > LAST_SWEEP_MS || !paths.some(looksVacant)) return;
    cancel = clock.after(milliseconds, () => {
      if (paths.some(looksVacant)) runShell(sweep, []);
      sweepIn(milliseconds * 2);
    });
  }
  sweepIn(FIRST_SWEEP_MS);
  return () => cancel?.();
}

function runShell(script: string, descriptors: number[]): void {
  spawnSync('/bin/sh', ['-c', script], {
    cwd: '/',
    env: { PATH: `${SYSTEM_PATH}:${process.env.PATH}` },
    stdio: ['ignore', 'ignore', 'ignore', ...descriptors],
    timeout: SHELL_WAIT_MS,
  });
}

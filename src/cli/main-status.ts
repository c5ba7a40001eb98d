/** The entry of a small bundle for `reeve status` with no other machine, which tmux runs every few seconds. */
import { existsSync } from 'node:fs';
import { fetchCounts } from '../api/counts.ts';
import { resolvePaths } from '../config/paths.ts';
import { statusOf } from './commands/status/status-text.ts';
import { print, runCommand } from './core/output.ts';

const paths = resolvePaths();

/** Otherwise bin/reeve.js goes on to the bundle that has every command. */
export const isEnough = !existsSync(paths.hosts);

if (isEnough) {
  runCommand(async (args) => {
    const counts = await fetchCounts(paths);
    print(statusOf(counts ? [counts] : [], [], args.includes('--tmux')), args.includes('--json'));
  });
}

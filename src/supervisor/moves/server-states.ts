/** How the watched servers stand, in a file for `reeve doctor`. */
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Paths } from '../../config/paths.ts';

/** By name: what is wrong, or null for one that is reached. */
const ServerStates = z.record(z.string(), z.string().nullable());
export type ServerStates = z.infer<typeof ServerStates>;

function fileOf({ state }: Paths): string {
  return join(state, 'servers.json');
}

export function saveServerStates(paths: Paths, states: ServerStates): void {
  const file = fileOf(paths);
  writeFileSync(`${file}.new`, JSON.stringify(states), { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

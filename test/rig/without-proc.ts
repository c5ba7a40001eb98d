import { join } from 'node:path';
import { ROOT } from './places.ts';
import type { World } from './world.ts';

/** The two ways in which Reeve learns about processes. */
export const PROCESS_TABLES = ['with /proc', 'without /proc'] as const;

/** Before the world's first command. */
export function useProcessTable(world: World, table: (typeof PROCESS_TABLES)[number]): void {
  if (table === 'without /proc')
    world.env.NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, 'test', 'rig', 'hide-proc.cjs'))}`;
}

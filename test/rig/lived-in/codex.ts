import type { World } from '../world.ts';

/** Returns the lines for .gitignore. */
export function furnishCodex(_world: World): string[] {
  return [];
}

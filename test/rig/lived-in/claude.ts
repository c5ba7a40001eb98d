import type { World } from '../world.ts';

/** Returns the lines for .gitignore. */
export function furnishClaude(_world: World): string[] {
  return [];
}

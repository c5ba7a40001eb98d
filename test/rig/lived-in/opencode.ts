import type { World } from '../world.ts';

/** Returns the lines for .gitignore. */
export function furnishOpenCode(_world: World): string[] {
  return [];
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, SYSTEM_PATH } from './places.ts';
import type { World } from './world.ts';

/** Makes a shell script the only `codex` on the world's PATH. */
export function replaceCodex(world: World, script: string): void {
  const directory = join(world.root, 'fake-bin');
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, 'codex'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  world.env.PATH = [directory, SYSTEM_PATH].join(delimiter);
}

export function useFakeCodex(world: World): void {
  replaceCodex(world, `exec node '${join(ROOT, 'test', 'rig', 'fake-codex.js')}' "$@"`);
}

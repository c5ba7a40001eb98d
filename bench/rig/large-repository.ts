import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { runGit } from '../../src/checkpoints/run-git.ts';
import type { Environment } from '../../src/system/environment.ts';

export const FILES = 50_000;
const LINES = 30;
/** Git reads a file again for as long as it is no older than the index. */
export const AGEING_MS = 1500;

export const nameOf = (number: number) => `package-${number % 40}/folder-${number % 2000}/file-${number}.ts`;

/** With one commit, on main. Resolves with a way to run git there. */
export async function makeLargeRepository(directory: string, env: Environment) {
  const git = (...args: string[]) => runGit(args, { cwd: directory, env });
  for (let number = 0; number < FILES; number += 1) {
    const path = join(directory, nameOf(number));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      Array.from({ length: LINES }, (_, line) => `export const value${line} = ${number * line};\n`).join(''),
    );
  }
  writeFileSync(join(directory, '.gitignore'), 'node_modules\n');
  mkdirSync(join(directory, 'node_modules'));
  await setTimeout(AGEING_MS);
  await git('init', '--initial-branch', 'main');
  await git('config', 'user.name', 'Bench');
  await git('config', 'user.email', 'bench@example.com');
  await git('config', 'gc.auto', '0');
  await git('add', '.');
  await git('commit', '-qm', 'First');
  return git;
}

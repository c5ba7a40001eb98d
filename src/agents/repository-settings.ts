/** Finding a repository's settings, for agents that load whatever lies between a directory and the repository's root. */
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { inMainCheckout } from '../git/layout.ts';
import type { Environment } from '../system/environment.ts';
import { readText } from '../system/files.ts';
import { realPath } from '../system/real-path.ts';

/** Nearest first. What is in the home directory is the person's own. */
export function directoriesUpToRepository(directory: string, environment: Environment): string[] {
  const { HOME } = environment;
  const isTop = isThere(join(directory, '.git')) || dirname(directory) === directory;
  const isHome = HOME && (directory === HOME || directory === realPath(HOME));
  return [
    ...(isHome ? [] : [directory]),
    ...(isTop ? [] : directoriesUpToRepository(dirname(directory), environment)),
  ];
}

/** Nearest first, for an agent that does not stop at the repository's root. */
export function directoriesAboveRepository(directory: string): string[] {
  const top = directoriesUpToRepository(directory, {}).at(-1) ?? directory;
  const above = (below: string): string[] =>
    dirname(below) === below ? [] : [dirname(below), ...above(dirname(below))];
  return above(top);
}

export function findSettings(names: string[], cwd: string, environment: Environment): string[] {
  return directoriesUpToRepository(cwd, environment)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .filter(isThere);
}

/** Those of the main checkout that a worktree lacks, or has with other contents. */
export function findSettingsLeftBehind(names: string[], cwd: string, environment: Environment): string[] {
  const main = inMainCheckout(cwd);
  if (!main) return [];
  return findSettings(names, main, environment).filter((path) => {
    const here = join(cwd, relative(main, path));
    return !isThere(here) || readText(here) !== readText(path);
  });
}

/** What is empty says nothing, and may be a sandbox's placeholder. */
export function isThere(path: string): boolean {
  return existsSync(path) && !isEmptyFolder(path) && readText(path) !== '';
}

/** Empty folders in it do not count: Claude Code's sandbox leaves one in `.claude`. */
function isEmptyFolder(path: string): boolean {
  try {
    return readdirSync(path, { withFileTypes: true }).every(
      (entry) => entry.isDirectory() && isEmptyFolder(join(path, entry.name)),
    );
  } catch {
    return false;
  }
}

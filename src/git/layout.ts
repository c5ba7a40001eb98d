/** Which working trees a repository has, read from git's own files, as it is needed where nothing can wait for git. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, readText } from '../system/files.ts';
import { realPath } from '../system/real-path.ts';

export interface RepositoryLayout {
  /** The root of the working tree that the directory is in. */
  root: string;
  /** The root of the main checkout, or a bare repository's folder. The same for all of its working trees. */
  main: string;
  /** The roots of all of its working trees. */
  roots: string[];
}

/** Null outside git. All paths have their links resolved. */
export function layoutOf(directory: string): RepositoryLayout | null {
  const root = rootOf(realPath(directory) ?? directory);
  if (!root) return null;
  const own = gitDirectoryOf(root);
  const common = pathIn(join(own, 'commondir')) ?? own;
  const linked = linkedRoots(common);
  // Anyone can write a `.git` file that points at a repository, so that must point back.
  if (common !== own && !linked.includes(root)) return { root, main: root, roots: [root] };
  const main = common === own ? root : mainCheckoutOf(common);
  return { root, main, roots: [main, ...linked] };
}

/** Where git keeps the files of the directory's working tree, and those that it shares with the others. */
export function gitDirectoriesOf(directory: string): { root: string; own: string; common: string } | null {
  const root = rootOf(realPath(directory) ?? directory);
  if (!root) return null;
  const own = gitDirectoryOf(root);
  const common = pathIn(join(own, 'commondir')) ?? own;
  return { root, own, common: linkedRoots(common).includes(root) ? common : own };
}

/**
 * The `.git` of a main checkout in which a `commondir` leads git to other hooks and another config. Git writes none
 * there, but Claude Code's sandbox lets a command do so.
 */
export function misledGitDirectory(directory: string): string | null {
  const root = rootOf(realPath(directory) ?? directory);
  const own = root && realPath(join(root, '.git'));
  return own && (pathIn(join(own, 'commondir')) ?? own) !== own ? own : null;
}

/** What stands for the directory's repository: its main checkout, or outside git the directory itself. */
export function repositoryOf(directory: string): string {
  return layoutOf(directory)?.main ?? realPath(directory) ?? directory;
}

/** The same place in the main checkout, where the files are that git ignores. Null unless it is in a worktree. */
export function inMainCheckout(directory: string): string | null {
  const real = realPath(directory) ?? directory;
  const layout = layoutOf(real);
  return layout && layout.main !== layout.root ? layout.main + real.slice(layout.root.length) : null;
}

function rootOf(directory: string): string | null {
  // A sandbox leaves an empty `.git` where it protects one that is not there.
  if (existsSync(join(gitDirectoryOf(directory), 'HEAD'))) return directory;
  return dirname(directory) === directory ? null : rootOf(dirname(directory));
}

/** A submodule's files are inside its superproject's `.git`, and say where it is checked out. */
function mainCheckoutOf(common: string): string {
  if (basename(common) === '.git') return dirname(common);
  const [, named] = /^\s*worktree\s*=\s*"?(.+?)"?\s*$/m.exec(readText(join(common, 'config')) ?? '') ?? [];
  const root = named && realPath(resolve(common, named));
  return root && gitDirectoryOf(root) === common ? root : common;
}

function gitDirectoryOf(root: string): string {
  const dotGit = join(root, '.git');
  return pathIn(dotGit) ?? realPath(dotGit) ?? dotGit;
}

function linkedRoots(common: string): string[] {
  const folder = join(common, 'worktrees');
  return namesIn(folder).flatMap((name) => {
    const dotGit = pathIn(join(folder, name, 'gitdir'));
    return dotGit ? [dirname(dotGit)] : [];
  });
}

/** The path that one of git's pointer files holds. */
function pathIn(file: string): string | null {
  const path = readText(file)
    ?.replace(/^gitdir: /, '')
    .trimEnd();
  return path ? realPath(resolve(dirname(file), path)) : null;
}

/** The path itself, and the same place in each other working tree of its repository and of those around that. */
export function inEveryCheckout(path: string): string[] {
  return [...new Set(placesOf(path, path, []))];
}

function placesOf(path: string, from: string, passed: string[]): string[] {
  const layout = layoutOf(from);
  if (!layout || passed.includes(layout.main)) return [path];
  const { root, main, roots } = layout;
  const under = (other: string) => other + path.slice(root.length);
  return [...roots.map(under), ...placesOf(under(main), dirname(main), [...passed, main])];
}

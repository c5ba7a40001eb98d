/** Which of a checkout's files a new tree gets besides those that git checks out. Paths are relative to its root. */
import { existsSync, lstatSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { type Checkout, PATIENT } from '../../git/git.ts';
import { isInside, realPath } from '../../system/real-path.ts';

const INCLUDE_FILE = '.worktreeinclude';

export interface FilesToCopy {
  /** Files and folders that the person's own config names. */
  named: string[];
  /** Files that the repository calls for. Git ignores each, so none becomes part of the work. */
  ignored: string[];
}

export async function filesToCopy(source: Checkout, copy: string[]): Promise<FilesToCopy> {
  const isGlob = (name: string) => /[*?[]/.test(name) && !existsSync(join(source.path, name));
  const [matched, included, hooks] = await Promise.all([
    matching(source, copy.filter(isGlob)),
    includedFiles(source),
    ignoredHooks(source),
  ]);
  return { named: [...copy.filter((name) => !isGlob(name)), ...matched], ignored: [...included, ...hooks] };
}

/** Git looks neither through a link nor into another repository, which it lists as a folder. */
async function untracked(source: Checkout, ...args: string[]): Promise<string[]> {
  const entries = await source.with(PATIENT).list('ls-files', '--others', '-z', ...args);
  return entries.filter((entry) => !entry.endsWith('/'));
}

async function matching(source: Checkout, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const patterns = globs.map((glob) => `:(glob)${glob.replace(/\/+$/, '')}`);
  return untracked(source, '--', ...patterns.flatMap((pattern) => [pattern, `${pattern}/**`]));
}

/** The list is a repository's, not the person's. So it gets nothing from outside, not even as a link. */
async function includedFiles(source: Checkout): Promise<string[]> {
  if (!lstatSync(join(source.path, INCLUDE_FILE), { throwIfNoEntry: false })?.isFile()) return [];
  const [listed, notIgnored] = await Promise.all([
    untracked(source, '--ignored', `--exclude-from=${INCLUDE_FILE}`),
    untracked(source, '--exclude-standard').then((names) => new Set(names)),
  ]);
  const staysInside = (name: string) => isInside(realPath(join(source.path, name)) ?? '', source.path);
  return listed.filter((name) => !notIgnored.has(name) && staysInside(name));
}

/** Husky and its like generate the folder that `core.hooksPath` names, and git passes over a missing one in silence. */
async function ignoredHooks(source: Checkout): Promise<string[]> {
  const named = await source.find('config', '--type=path', '--get', 'core.hooksPath');
  if (!named || isAbsolute(named)) return [];
  const folder = join(source.path, named);
  if (!isInside(folder, source.path)) return [];
  return untracked(
    source,
    '--ignored',
    '--exclude-standard',
    '--',
    `:(literal)${relative(source.path, folder)}`,
  );
}

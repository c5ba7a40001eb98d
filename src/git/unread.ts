/** What git would take long over in a working tree, or would fail on. */
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../model/limits.ts';
import { statsOf } from '../system/files.ts';
import type { Checkout } from './git.ts';
import { isOrWasPlaceholder } from './placeholders.ts';

export interface Unread {
  path: string;
  cause: 'huge' | 'unreadable' | 'repository';
  size: number;
  mode: string;
  changedAt: number;
}

/** Among the untracked and the changed files. With `only`, among those, and the repositories that hold them. */
export async function findUnread(root: Checkout, only?: string[]): Promise<Unread[]> {
  if (only?.length === 0) return [];
  const names = await root.list('ls-files', '--others', '--modified', '--exclude-standard', '-z');
  const isWanted = (name: string) =>
    !only || only.some((path) => path === name || (name.endsWith('/') && path.startsWith(name)));
  return [...new Set(names)].filter(isWanted).flatMap((name) => unreadAt(root.path, name) ?? []);
}

function unreadAt(root: string, name: string): Unread | null {
  const path = name.replace(/\/$/, '');
  const file = join(root, path);
  const stats = statsOf(file);
  if (!stats || stats.isSymbolicLink()) return null;
  const facts = {
    path,
    size: stats.size,
    mode: stats.mode & 0o100 ? '100755' : '100644',
    changedAt: stats.mtimeMs,
  };
  // Git names a folder with a slash only where that has a repository of its own.
  if (stats.isDirectory()) return name === path ? null : { ...facts, cause: 'repository' };
  if (!stats.isFile() || !canRead(file))
    return isOrWasPlaceholder(file) ? null : { ...facts, cause: 'unreadable' };
  return stats.size > LIMITS.diffFileBytes ? { ...facts, cause: 'huge' } : null;
}

function canRead(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * For the scratch index of a look. Each gets a few binary bytes in place of its content, which change when the
 * file does, and git is told to trust those.
 */
export async function leaveUnread(scratch: Checkout, files: Unread[]): Promise<void> {
  if (files.length === 0) return;
  const entries = [];
  for (const { path, size, mode, changedAt } of files) {
    const input = `\0${path}\0${size}\0${changedAt}`;
    entries.push(`${mode} ${await scratch.with({ input }).read('hash-object', '-w', '--stdin')}\t${path}\0`);
  }
  await scratch.with({ input: entries.join('') }).read('update-index', '-z', '--index-info');
  await scratch
    .with({ input: files.map(({ path }) => `${path}\0`).join('') })
    .read('update-index', '--assume-unchanged', '-z', '--stdin');
}

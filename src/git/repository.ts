import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from './git.ts';
import { layoutOf } from './layout.ts';

export interface Repository {
  /** The same for all of its worktrees. */
  repository: string;
  root: string;
  /** Null before the first commit. */
  startCommit: string | null;
}

/** Null outside a working tree. */
export async function repositoryAt(checkout: Checkout): Promise<Repository | null> {
  // This is asked at each turn of a session outside git, where it need not cost three processes.
  if (!layoutOf(checkout.path)) return null;
  const [root, repository, startCommit] = await Promise.all([
    checkout.find('rev-parse', '--show-toplevel'),
    checkout.find('rev-parse', '--path-format=absolute', '--git-common-dir'),
    checkout.commitOf('HEAD'),
  ]);
  return root && repository ? { root, repository, startCommit } : null;
}

/** As git has them on record, whether or not their directories are still there. */
export async function worktreesOf(checkout: Checkout) {
  const list = ['worktree', 'list', '--porcelain'];
  // Git before 2.36 has no `-z` here.
  const listed =
    (await checkout.find(...list, '-z')) ?? (await checkout.read(...list)).replaceAll('\n', '\0');
  const entries = listed.split('\0\0');
  return entries.filter(Boolean).map((entry) => {
    const field = (start: string) =>
      entry
        .split('\0')
        .find((line) => line.startsWith(start))
        ?.slice(start.length);
    return { path: field('worktree ') ?? '', head: field('HEAD '), branch: field('branch refs/heads/') };
  });
}

/** The working tree in which a branch is checked out, or is being rebased. */
export async function checkoutOf(checkout: Checkout, branch: string): Promise<Checkout | null> {
  for (const worktree of await worktreesOf(checkout)) {
    const there = checkout.at(worktree.path);
    if (worktree.branch ? worktree.branch === branch : await isRebasing(there, branch)) return there;
  }
  return null;
}

async function isRebasing(checkout: Checkout, branch: string): Promise<boolean> {
  const directory = await checkout.find('rev-parse', '--absolute-git-dir');
  if (!directory) return false;
  const names = await Promise.all(
    ['rebase-merge', 'rebase-apply'].map((kind) =>
      readFile(join(directory, kind, 'head-name'), 'utf8').catch(() => ''),
    ),
  );
  return names.includes(`refs/heads/${branch}\n`);
}

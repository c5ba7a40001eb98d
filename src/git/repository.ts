import type { Checkout } from './git.ts';

export interface Repository {
  /** The same for all of its worktrees. */
  repository: string;
  root: string;
  /** Null before the first commit. */
  startCommit: string | null;
}

/** Null outside a working tree. */
export async function repositoryAt(checkout: Checkout): Promise<Repository | null> {
  const [root, repository, startCommit] = await Promise.all([
    checkout.find('rev-parse', '--show-toplevel'),
    checkout.find('rev-parse', '--path-format=absolute', '--git-common-dir'),
    checkout.commitOf('HEAD'),
  ]);
  return root && repository ? { root, repository, startCommit } : null;
}

/** As git has them on record, whether or not their directories are still there. */
export async function worktreesOf(checkout: Checkout) {
  const entries = (await checkout.read('worktree', 'list', '--porcelain', '-z')).split('\0\0');
  return entries.filter(Boolean).map((entry) => {
    const field = (start: string) =>
      entry
        .split('\0')
        .find((line) => line.startsWith(start))
        ?.slice(start.length);
    return { path: field('worktree ') ?? '', head: field('HEAD '), branch: field('branch refs/heads/') };
  });
}

/** The working tree in which a branch is checked out. */
export async function checkoutOf(checkout: Checkout, branch: string): Promise<Checkout | null> {
  const found = (await worktreesOf(checkout)).find((worktree) => worktree.branch === branch);
  return found ? checkout.at(found.path) : null;
}

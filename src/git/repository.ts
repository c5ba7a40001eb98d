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

/** The working tree in which a branch is checked out. */
export async function checkoutOf(checkout: Checkout, branch: string): Promise<Checkout | null> {
  const fields = await checkout.list('worktree', 'list', '--porcelain', '-z');
  const index = fields.indexOf(`branch refs/heads/${branch}`);
  const entry = fields.slice(0, Math.max(index, 0)).findLast((field) => field.startsWith('worktree '));
  return entry ? checkout.at(entry.slice('worktree '.length)) : null;
}

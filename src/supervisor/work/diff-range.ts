/** Which of a working tree's changes are a session's work. */
import type { Comparison } from '../../git/diff.ts';
import { Checkout } from '../../git/git.ts';
import { mergedInSince } from '../../git/merged-in.ts';
import { shortCommit } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import type { Work } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';

export interface DiffRange extends Comparison {
  root: Checkout;
  against: string;
}

/**
 * In a worktree, all that its target lacks. Elsewhere, all that has changed since the session began, or
 * only in the files that it edited if other sessions work there too. What was merged into that checkout is left out.
 */
export async function diffRangeOf(
  session: Session,
  work: Work,
  others: Session[],
  environment: Environment,
): Promise<DiffRange> {
  const { worktree } = session;
  const root = new Checkout(work.root, environment);
  if (worktree?.target) {
    const merging = await root.commitOf('MERGE_HEAD');
    const base = await root.find(
      'merge-base',
      `refs/heads/${worktree.target}`,
      'HEAD',
      ...(merging ? [merging] : []),
    );
    if (base) return { root, base, against: worktree.target };
  }
  const isShared =
    !worktree &&
    others.some(
      (other) => other.id !== session.id && other.work?.root === work.root && other.link !== 'stopped',
    );
  // After a change of branch, the commit at which it began says nothing about its work.
  const hasLeft =
    work.startCommit !== null &&
    (await root.find('merge-base', '--is-ancestor', work.startCommit, 'HEAD')) === null;
  const base = hasLeft ? await root.commitOf('HEAD') : work.startCommit;
  return {
    root,
    base,
    mergedIn: worktree ? [] : await mergedInSince(root, base),
    only: isShared ? work.edited : undefined,
    against: base ? `commit ${shortCommit(base)}` : 'an empty repository',
  };
}

/** How things stand in a session's own working tree, before it is committed or merged. */
import { existsSync } from 'node:fs';
import { changedSubmodules, describeUnderWay, treeOf, underWayIn, unresolved } from '../../git/commit.ts';
import { Checkout } from '../../git/git.ts';
import { tipOf } from '../../git/merge.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { Worktree } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { DiffRange } from './diff-range.ts';

export interface Workplace {
  worktree: Worktree | undefined;
  /** Rejects if the working tree is gone. */
  range(): Promise<DiffRange>;
  environment: Environment;
}

export interface Survey {
  root: Checkout;
  head: string | null;
  branch: string | null;
  /** What a commit would hold, and the files in which that differs from the head. */
  tree: string;
  uncommitted: string[];
  /** Set where the working tree has other changes than the session's. */
  only?: string[];
  needsCommit: boolean;
  marked: string[];
}

/** Throws if the work is no longer the tree that was `seen`, or if committing it would do harm. */
export async function survey(place: Workplace, seen?: string): Promise<Survey> {
  const { worktree, environment } = place;
  const found =
    worktree && !existsSync(worktree.path)
      ? await surveyBranch(new Checkout(worktree.source, environment), worktree.branch)
      : await surveyTree(place);
  if (seen === undefined || seen === found.tree) return found;
  throw new Problem(
    'conflict',
    'The work has changed since it was shown, so nothing was done. Look at it again.',
  );
}

/** Of a worktree that was deleted by hand, only its branch is left. */
async function surveyBranch(root: Checkout, branch: string): Promise<Survey> {
  const head = await tipOf(root, branch);
  const tree = await root.read('rev-parse', `${head}^{tree}`);
  return { root, head, branch, tree, uncommitted: [], needsCommit: false, marked: [] };
}

async function surveyTree({ worktree, range }: Workplace): Promise<Survey> {
  const { root, only: edited } = await range();
  const operation = await underWayIn(root);
  // A merge in its own worktree is a conflict that was handed back. Anywhere else it may be the person's.
  if (operation && !(operation === 'merge' && worktree))
    throw new Problem('conflict', describeUnderWay(operation, root));
  const hasNoFiles = edited?.length === 0;
  const submodules = hasNoFiles ? [] : await changedSubmodules(root, edited);
  if (submodules.length > 0)
    throw new Problem(
      'conflict',
      `The submodule ${describeFew(submodules)} has changes that would be left behind. Commit or discard them in ${root.path} first.`,
    );
  const only = edited && (hasNoFiles ? [] : await root.uncommitted(edited));
  const [head, tree, branch, marked] = await Promise.all([
    root.commitOf('HEAD'),
    treeOf(root, only),
    root.branch(),
    unresolved(root),
  ]);
  const uncommitted = await root.changedBetween(head ?? (await root.emptyTree()), tree);
  const needsCommit = uncommitted.length > 0 || operation !== null;
  return { root, head, branch, tree, uncommitted, only, needsCommit, marked };
}

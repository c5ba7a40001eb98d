/** How things stand in a session's own working tree, before it is committed or merged. */

import { existsSync } from 'node:fs';
import { changedSubmodules, describeUnderWay, treeOf, underWayIn, unresolved } from '../../git/commit.ts';
import { Checkout } from '../../git/git.ts';
import { withCheckoutHooks } from '../../git/hooks.ts';
import { isLook, withLook } from '../../git/look.ts';
import { tipOf } from '../../git/merge.ts';
import { undeclaredRepositories } from '../../git/nested.ts';
import { withScratchIndex } from '../../git/scratch-index.ts';
import { findUnread } from '../../git/unread.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { Worktree } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { DiffRange } from './diff-range.ts';

export interface Workplace {
  worktree: Worktree | undefined;
  /** Rejects if the working tree or its repository is gone. */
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

/**
 * Lends the place for a preview: nothing that is done with its survey writes into the repository, or reads a huge
 * file. The survey's `tree` is good only for `seen` afterwards.
 */
export async function lookAt<Place extends Workplace, T>(
  place: Place,
  use: (place: Place) => Promise<T>,
): Promise<T> {
  if (isDeleted(place.worktree))
    return withLook(new Checkout(place.worktree.source, place.environment), ({ environment }) =>
      use({ ...place, environment }),
    );
  const range = await place.range();
  return withLook(range.root, (root) =>
    use({ ...place, environment: root.environment, range: async () => ({ ...range, root }) }),
  );
}

/** Of one whose repository is gone too, `range` says so. */
function isDeleted(worktree: Worktree | undefined): worktree is Worktree {
  return worktree !== undefined && !existsSync(worktree.path) && existsSync(worktree.source);
}

/** Throws if the work is no longer the tree that was `seen`, or if committing it would do harm. */
export async function survey(place: Workplace, seen?: string): Promise<Survey> {
  const { worktree, environment } = place;
  const found = isDeleted(worktree)
    ? await surveyBranch(new Checkout(worktree.source, environment), worktree.branch)
    : await surveyTree(place);
  if (seen === undefined || seen === found.tree) return found;
  // A look names a huge file by its size and time.
  if (!isLook(found.root) && seen === (await lookAt(place, survey)).tree) return found;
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
  const { root: own, base, only: edited } = await range();
  const root = worktree ? await withCheckoutHooks(own, worktree.source) : own;
  const operation = await underWayIn(root);
  // A merge in its own worktree is a conflict that was handed back. Anywhere else it may be the person's.
  if (operation && !(operation === 'merge' && worktree))
    throw new Problem('conflict', describeUnderWay(operation, root));
  const hasNoFiles = edited?.length === 0;
  const [submodules, unread] = await Promise.all([
    hasNoFiles ? [] : changedSubmodules(root, edited),
    findUnread(root, edited),
  ]);
  if (submodules.length > 0)
    throw new Problem(
      'conflict',
      `The submodule ${describeFew(submodules)} has changes that would be left behind. Commit or discard them in ${root.path} first.`,
    );
  const having = (wanted: string) => unread.filter(({ cause }) => cause === wanted).map(({ path }) => path);
  refuseNested(root, having('repository'));
  refuseUnreadable(root, having('unreadable'));
  const only = edited && (hasNoFiles ? [] : await root.uncommitted(edited));
  const [head, tree, branch, marked] = await Promise.all([
    root.commitOf('HEAD'),
    treeOf(root, only),
    root.branch(),
    // `git diff` would refresh the index.
    withScratchIndex(root, unresolved),
  ]);
  // The agent may have staged or committed one itself.
  const since = (worktree ? base : head) ?? (await root.emptyTree());
  refuseNested(root, await undeclaredRepositories(root, since, tree));
  const uncommitted = await root.changedBetween(head ?? (await root.emptyTree()), tree);
  const needsCommit = uncommitted.length > 0 || operation !== null;
  return { root, head, branch, tree, uncommitted, only, needsCommit, marked };
}

function refuseNested(root: Checkout, folders: string[]): void {
  if (folders.length === 0) return;
  throw new Problem(
    'conflict',
    `${describeFew(folders)} in ${root.path} is a git repository of its own, so a commit would hold an empty folder and none of its files. Move its .git away to keep the files, make it a submodule, or have git ignore it. If git tracks it already, \`git rm --cached\` it first.`,
  );
}

function refuseUnreadable(root: Checkout, files: string[]): void {
  if (files.length === 0) return;
  throw new Problem(
    'conflict',
    `${describeFew(files)} in ${root.path} cannot be read, and so cannot be committed. Make it readable, or have git ignore it.`,
  );
}

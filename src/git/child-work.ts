/**
 * Moves work between a parent's working tree and its child's. An agent has asked for all of it, so no hook runs,
 * and no branch moves but the child's own.
 */
import { join } from 'node:path';
import { describeFew } from '../model/format.ts';
import { Problem } from '../model/problem.ts';
import { statsOf } from '../system/files.ts';
import { treeOf } from './commit.ts';
import { type Checkout, PATIENT } from './git.ts';
import { NOBODY, tryMerge } from './merge.ts';
import { withScratchIndex } from './scratch-index.ts';

function commitTree(root: Checkout, tree: string, parent: string, message: string): Promise<string> {
  return root.read(...NOBODY, 'commit-tree', '--no-gpg-sign', '-p', parent, '-m', message, tree);
}

/** A commit with the files as they are now. Unless that is the head, it is on no branch. */
async function snapshot(root: Checkout, message: string): Promise<string> {
  const [head, committed, tree] = await Promise.all([
    root.read('rev-parse', 'HEAD'),
    root.read('rev-parse', 'HEAD^{tree}'),
    treeOf(root),
  ]);
  return tree === committed ? head : commitTree(root, tree, head, message);
}

/** Commits all that a child's worktree holds, and returns the commit. */
export async function commitChild(root: Checkout, branch: string, message: string): Promise<string> {
  if ((await root.branch()) !== branch)
    throw new Problem('conflict', `${root.path} is no longer on its branch ${branch}.`);
  const commit = await snapshot(root, message);
  await root.with({ ...PATIENT, skipsHooks: true }).read('reset', '--quiet', commit, '--');
  return commit;
}

/** For a worktree in which nobody has worked yet. */
export async function resetChild(child: Checkout, commit: string): Promise<void> {
  await child.with({ ...PATIENT, skipsHooks: true }).read('reset', '--quiet', '--hard', commit, '--');
}

/** Returns the commit from which the child's own work counts. */
export async function copyWork(parent: Checkout, child: Checkout, branch: string): Promise<string> {
  await resetChild(child, await snapshot(parent, 'Uncommitted work of the parent'));
  return commitChild(child, branch, 'Files of the set-up');
}

/**
 * Makes the changes of `from..to` in a working tree, on top of whatever is uncommitted there, and leaves its index
 * and its branch alone. With a conflict, it changes nothing. It is safe to repeat.
 */
export async function applyWork(
  root: Checkout,
  { from, to }: { from: string; to: string },
  signal: AbortSignal,
): Promise<{ conflicts: string[] }> {
  const present = await treeOf(root);
  // Both sides get `from` as their parent, since git 2.38 cannot be told the base of a merge.
  const [ours, theirs] = await Promise.all([
    commitTree(root, present, from, 'Parent'),
    commitTree(root, `${to}^{tree}`, from, 'Child'),
  ]);
  const { tree, conflicts } = await tryMerge(root, ours, theirs);
  if (conflicts.length > 0 || tree === present) return { conflicts };
  await refuseIgnoredInTheWay(root, present, tree);
  await withScratchIndex(root, async (scratch) => {
    await scratch.read('read-tree', '--reset', present);
    await scratch.with(PATIENT).run('update-index', '-q', '--refresh');
    signal.throwIfAborted();
    // It refuses a file that has changed since it was read.
    await scratch.with(PATIENT).read('read-tree', '-m', '-u', present, tree);
  });
  return { conflicts: [] };
}

/** `read-tree` would overwrite them, and no checkpoint has them. */
async function refuseIgnoredInTheWay(root: Checkout, before: string, after: string): Promise<void> {
  const changed = (filter: string) =>
    root.list('diff-tree', '-r', '--name-only', '-z', `--diff-filter=${filter}`, before, after);
  const [added, deleted] = await Promise.all([changed('A'), changed('D')]);
  const taken = added.filter(
    (path) => statsOf(join(root.path, path)) && !deleted.some((gone) => gone.startsWith(`${path}/`)),
  );
  if (taken.length > 0)
    throw new Problem('conflict', `It would overwrite ${describeFew(taken)}, which git ignores here.`);
}

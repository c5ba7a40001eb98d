/** The kinds of change to a repository, and how each is finished or undone. Each looks at the disk first, so it can be repeated. */
import { existsSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { readText } from '../system/files.ts';
import { deleteFolder, emptyTrashBeside, forgetWorktree } from './forget-worktree.ts';
import type { Checkout } from './git.ts';
import { clearAbandoned, stage, writeIndex } from './locks.ts';
import { filesOfMove, REFLOG_MESSAGE } from './move-script.ts';
import { takeBackFiles } from './take-back-files.ts';

const Commit = z.object({
  kind: z.literal('commit'),
  head: z.string().nullable(),
  tree: z.string(),
  /** The index before, as a tree. Null if it had conflicts. */
  staged: z.string().nullable(),
  /** Added with `--intent-to-add`, which a tree cannot say. */
  intended: z.array(z.string()),
});
const MoveTarget = z.object({
  kind: z.literal('move-target'),
  target: z.string(),
  from: z.string(),
  to: z.string(),
});
/** `tree` is what the merge writes, with its markers. */
const BeginMerge = z.object({ kind: z.literal('begin-merge'), head: z.string(), tree: z.string() });
const Place = z.object({ path: z.string(), branch: z.string() });
const AddWorktree = Place.extend({ kind: z.literal('add-worktree'), commit: z.string() });
const DeleteWorktree = Place.extend({ kind: z.literal('delete-worktree'), tip: z.string().nullable() });

export const Change = z.discriminatedUnion('kind', [
  Commit,
  MoveTarget,
  BeginMerge,
  AddWorktree,
  DeleteWorktree,
]);
export type Change = z.infer<typeof Change>;

interface Attempt {
  id: string;
  /** When it was recorded. */
  since: number;
  isComplete: boolean;
}

/** None of the change's gits runs any more. */
export async function settle(root: Checkout, change: Change, attempt: Attempt): Promise<void> {
  // Even a commit that went well may not be what was staged.
  if (attempt.isComplete && change.kind !== 'commit') return;
  switch (change.kind) {
    case 'commit':
      return settleCommit(root, change, attempt);
    case 'move-target':
      return settleMove(root, change, attempt);
    case 'begin-merge':
      return settleMerge(root, change, attempt);
    case 'add-worktree':
      return undoWorktree(root, change, attempt);
    case 'delete-worktree':
      return finishDeletion(root, change, attempt);
  }
}

/** The index follows the commit, which a hook may have changed, or goes back if there is none. */
async function settleCommit(
  root: Checkout,
  { head, tree, staged, intended }: z.infer<typeof Commit>,
  { since, isComplete }: Attempt,
): Promise<void> {
  if (!isComplete) {
    const branch = await root.branch();
    // Its own git held the index only while it staged.
    const isUnstaged = staged && (await root.list('diff-index', '--cached', '-z', staged, '--')).length === 0;
    const locks = [...(isUnstaged ? ['index'] : []), 'HEAD', ...(branch ? [`refs/heads/${branch}`] : [])];
    await clearAbandoned(root, locks, since);
  }
  const now = await root.commitOf('HEAD');
  const wanted = now === head ? staged : now;
  const differing = wanted ? await root.changedBetween(tree, wanted) : [];
  if (!wanted || differing.length === 0) return;
  const others = new Set(await root.list('diff-index', '--cached', '--name-only', '-z', tree, '--'));
  const own = differing.filter((path) => !others.has(path));
  await stage(root, wanted, own);
  if (now === head)
    await writeIndex(
      root,
      ['add', '--intent-to-add', '--force'],
      intended.filter((path) => own.includes(path)),
    );
}

/** Once the index has been replaced, only the branch is left to move. Before that, the files go back. */
async function settleMove(
  root: Checkout,
  { target, from, to }: z.infer<typeof MoveTarget>,
  { id, since }: Attempt,
): Promise<void> {
  const { lock, next, writing, answers } = filesOfMove(await root.gitPath('index'), id);
  const ref = `refs/heads/${target}`;
  // The lock of a branch holds the commit that it is being moved to.
  const holdsRef = readText(`${await root.gitPath(ref)}.lock`)?.trim() === to;
  const clearRefLocks = () => clearAbandoned(root, holdsRef ? ['HEAD', ref] : [], since);
  const hasIndex = existsSync(writing) && !existsSync(next);
  if (hasIndex && (await root.commitOf(ref)) === from) {
    await clearRefLocks();
    await root.with({ skipsHooks: true }).read('update-ref', '-m', REFLOG_MESSAGE, ref, to, from);
  }
  try {
    if (existsSync(writing) && !hasIndex) await takeBackFiles(root, from, to);
  } finally {
    // A file that cannot be written back must not lock the person out.
    for (const file of [writing, next, `${next}.lock`, answers]) rmSync(file, { force: true });
    if (readText(lock)?.trim() === id) rmSync(lock);
  }
  await clearRefLocks();
}

/** git writes MERGE_HEAD last. */
async function settleMerge(
  root: Checkout,
  { head, tree }: z.infer<typeof BeginMerge>,
  { since }: Attempt,
): Promise<void> {
  await clearAbandoned(root, ['index'], since);
  if ((await root.commitOf('MERGE_HEAD')) || (await root.commitOf('HEAD')) !== head) return;
  await stage(root, head, await root.changedBetween(head, tree));
  await takeBackFiles(root, head, tree);
}

/** No session has it yet. A branch that this change did not make, or that has moved since, is someone's. */
async function undoWorktree(
  source: Checkout,
  { path, branch, commit }: z.infer<typeof AddWorktree>,
  { id, since }: Attempt,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const reflog = await source.find('reflog', 'show', '--no-show-signature', '--format=%gs', ref, '--');
  if (!reflog?.includes(id) || (await source.commitOf(ref)) !== commit) return;
  await clearAbandoned(source, [ref], since);
  await deleteFolder(path);
  // git locks a worktree while it makes it.
  await source.run('worktree', 'unlock', '--', path);
  await forgetWorktree(source, { path, branch }, commit);
}

/** Until its folder has been moved, nothing has happened. */
async function finishDeletion(
  source: Checkout,
  { path, branch, tip }: z.infer<typeof DeleteWorktree>,
  { since }: Attempt,
): Promise<void> {
  emptyTrashBeside(path);
  if (existsSync(path)) return;
  await clearAbandoned(source, [`refs/heads/${branch}`, 'packed-refs'], since);
  await forgetWorktree(source, { path, branch }, tip);
}

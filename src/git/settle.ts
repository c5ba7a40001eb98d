/** The kinds of change to a repository, and how each is finished or undone. Each looks at the disk first, so it can be repeated. */
import { existsSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { readText } from '../system/files.ts';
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

export const Change = z.discriminatedUnion('kind', [Commit, MoveTarget, BeginMerge]);
export type Change = z.infer<typeof Change>;

interface Attempt {
  id: string;
  /** When it was recorded. */
  since: number;
  isComplete: boolean;
}

/** None of the change's gits runs any more. */
export function settle(root: Checkout, change: Change, attempt: Attempt): Promise<void> {
  switch (change.kind) {
    case 'commit':
      return settleCommit(root, change, attempt);
    case 'move-target':
      return settleMove(root, change, attempt);
    case 'begin-merge':
      return settleMerge(root, change, attempt);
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
  { id, since, isComplete }: Attempt,
): Promise<void> {
  if (isComplete) return;
  const { lock, next, writing, answers } = filesOfMove(await root.gitPath('index'), id);
  const ref = `refs/heads/${target}`;
  // The lock of a branch holds the commit that it is being moved to.
  const holdsRef = readText(`${await root.gitPath(ref)}.lock`)?.trim() === to;
  const clearRefLocks = () => clearAbandoned(root, holdsRef ? ['HEAD', ref] : [], since);
  if (existsSync(writing) && existsSync(next)) await takeBackFiles(root, from, to);
  else if (existsSync(writing) && (await root.commitOf(ref)) === from) {
    await clearRefLocks();
    await root.with({ skipsHooks: true }).read('update-ref', '-m', REFLOG_MESSAGE, ref, to, from);
  }
  for (const file of [writing, next, `${next}.lock`, answers]) rmSync(file, { force: true });
  if (readText(lock)?.trim() === id) rmSync(lock);
  await clearRefLocks();
}

/** git writes MERGE_HEAD last. */
async function settleMerge(
  root: Checkout,
  { head, tree }: z.infer<typeof BeginMerge>,
  { since, isComplete }: Attempt,
): Promise<void> {
  if (isComplete) return;
  await clearAbandoned(root, ['index'], since);
  if ((await root.commitOf('MERGE_HEAD')) || (await root.commitOf('HEAD')) !== head) return;
  await stage(root, head, await root.changedBetween(head, tree));
  await takeBackFiles(root, head, tree);
}

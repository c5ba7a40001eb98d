/** Committing a session's work, and merging it. */
import { existsSync } from 'node:fs';
import { commit, treeOf, unresolved } from '../../git/commit.ts';
import { Checkout } from '../../git/git.ts';
import { bringIn, land, obstacleIn, standIn, tipOf, tryMerge } from '../../git/merge.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { Landing, Merged, Worktree } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { Scope } from './scope.ts';

export interface Lander {
  worktree: Worktree | undefined;
  /** Rejects if the working tree is gone. */
  scope(): Promise<Scope>;
  environment: Environment;
  /** Proposed for the commit. */
  message: string;
}

export interface Wishes {
  into?: string;
  message?: string;
  tree?: string;
}

/** How things stand in the session's own tree. Of a worktree that was deleted by hand, only its branch is left. */
async function survey({ worktree, scope, environment }: Lander, seen: string | undefined) {
  if (worktree && !existsSync(worktree.path)) {
    const root = new Checkout(worktree.source, environment);
    const head = await tipOf(root, worktree.branch);
    const tree = await root.read('rev-parse', `${head}^{tree}`);
    return {
      root,
      head,
      tree,
      branch: worktree.branch,
      uncommitted: [],
      marked: [],
      isDirty: false,
      only: undefined,
    };
  }
  const { root, only: edited } = await scope();
  const uncommitted = edited?.length === 0 ? [] : await root.uncommitted(edited);
  const only = edited && uncommitted;
  const [head, tree, branch, marked, merging] = await Promise.all([
    root.commitOf('HEAD'),
    treeOf(root, only),
    root.branch(),
    unresolved(root),
    root.commitOf('MERGE_HEAD'),
  ]);
  if (seen !== undefined && seen !== tree)
    throw new Problem(
      'conflict',
      'The work has changed since it was shown, so nothing was done. Look at it again.',
    );
  return {
    root,
    head,
    tree,
    branch,
    uncommitted,
    marked,
    isDirty: uncommitted.length > 0 || merging !== null,
    only,
  };
}
type Survey = Awaited<ReturnType<typeof survey>>;

async function foresee(
  { worktree }: Lander,
  { root, head, tree, isDirty, marked }: Survey,
  into: string | undefined,
) {
  const target = into ?? worktree?.target;
  if (!worktree)
    throw new Problem(
      'usage',
      'This session has no worktree, so there is nothing to merge. `reeve commit` commits its work.',
    );
  if (!target)
    throw new Problem(
      'usage',
      'Its worktree was made from a detached head. Name a branch with `reeve merge --into`.',
    );
  if (target === worktree.branch)
    throw new Problem('usage', `${target} is the session's own branch. Name another.`);
  const tip = await tipOf(root, target);
  const work = isDirty || !head ? await standIn(root, tree) : head;
  const merged = await tryMerge(root, tip, work);
  const obstacle =
    marked.length > 0
      ? `A conflict is still marked in ${describeFew(marked)}. Have it resolved first.`
      : await obstacleIn(root, target, tip, merged.tree);
  const commits = Number(await root.read('rev-list', '--count', head ?? tip, `^${tip}`, '--'));
  return { tip, target, commits, conflicts: merged.conflicts, obstacle };
}

export async function landingOf(lander: Lander, { into }: Wishes): Promise<Landing> {
  const found = await survey(lander, undefined);
  const { tree, branch, uncommitted } = found;
  const merge = (into ?? lander.worktree?.target) ? await foresee(lander, found, into) : null;
  return { tree, branch, uncommitted, message: lander.message, merge };
}

export async function commitWork(
  lander: Lander,
  wishes: Wishes,
): Promise<{ commit: string; files: string[] }> {
  const { root, isDirty, uncommitted, only } = await survey(lander, wishes.tree);
  if (!isDirty) throw new Problem('conflict', 'All of its work is committed already.');
  return { commit: await commit(root, wishes.message ?? lander.message, only), files: uncommitted };
}

export async function mergeWork(lander: Lander, wishes: Wishes): Promise<Merged> {
  const found = await survey(lander, wishes.tree);
  const { tip, target, commits, conflicts, obstacle } = await foresee(lander, found, wishes.into);
  if (conflicts.length > 0) return { outcome: 'conflict', target, commit: tip, conflicts };
  if (obstacle) throw new Problem('conflict', obstacle);
  const work = found.isDirty ? await commit(found.root, wishes.message ?? lander.message) : found.head;
  if (!work || (commits === 0 && !found.isDirty))
    return { outcome: 'nothing-to-merge', target, commit: tip, conflicts };
  const merged = await land(
    found.root,
    target,
    work,
    `Merge branch '${found.branch ?? lander.worktree?.branch}' into ${target}`,
  );
  return { outcome: 'merged', target, commit: merged, conflicts };
}

/** Returns what to tell the agent. It needs no git of its own, which its sandbox may not allow. */
export async function handBack(lander: Lander, wishes: Wishes): Promise<string> {
  await lander.scope();
  const found = await survey(lander, wishes.tree);
  const { target, conflicts } = await foresee(lander, found, wishes.into);
  let files = found.marked;
  if (files.length === 0) {
    if (conflicts.length === 0) throw new Problem('conflict', `Nothing conflicts with ${target}. Merge it.`);
    if (found.isDirty) await commit(found.root, wishes.message ?? lander.message);
    files = await bringIn(found.root, target);
  }
  return [
    `Your work conflicts with ${target}. I have begun to merge ${target} into your working tree, ${found.root.path}. These files conflict:`,
    files.map((file) => `- ${file}`).join('\n'),
    'Resolve each so that the intent of both sides is kept, remove the conflict markers, and check that the result works. Leave the merge uncommitted: I will commit it.',
  ].join('\n\n');
}

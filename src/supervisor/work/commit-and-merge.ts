/** Committing a session's work, and merging it. */
import { commit } from '../../git/commit.ts';
import type { Journal } from '../../git/journal.ts';
import { bringIn, buildMerge, obstacleIn, standIn, tipOf, tryMerge } from '../../git/merge.ts';
import { moveTarget } from '../../git/move-target.ts';
import { describeFew } from '../../model/format.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Merged, MergePreview, Worktree } from '../../model/work.ts';
import { type Survey, survey, type Workplace } from './survey.ts';

/** The person may commit to the target meanwhile. */
const MERGE_ATTEMPTS = 5;

export interface Committer extends Workplace {
  /** Proposed for the commit. */
  message: string;
  journal: Journal;
}

interface Wishes {
  into?: string;
  message?: string;
  tree?: string;
}

function whyUnresolved({ marked }: Survey): string | null {
  return marked.length > 0
    ? `A conflict is still marked in ${describeFew(marked)}. Have it resolved first.`
    : null;
}

/** Only what is checked out is merged, so after a change of branch some of the work could be left behind. */
export async function whyAstray(
  { root, head, branch }: Survey,
  own: Worktree,
  tip: string,
): Promise<string | null> {
  const ownTip = branch === own.branch ? null : await root.commitOf(`refs/heads/${own.branch}`);
  if (!ownTip || !head || (await root.isAncestor(ownTip, head)) || (await root.isAncestor(ownTip, tip)))
    return null;
  return `Its worktree is on ${branch ?? 'a detached head'}, which lacks commits of ${own.branch}. Switch back in ${own.path}, or merge the two there.`;
}

export async function commitFound(journal: Journal, found: Survey, message: string): Promise<string> {
  const why = whyUnresolved(found);
  if (why) throw new Problem('conflict', why);
  // The tree would undo a commit that was made since.
  if ((await found.root.commitOf('HEAD')) !== found.head)
    throw new Problem('conflict', `Something has just been committed in ${found.root.path}. Try again.`);
  return commit(journal, found.root, found.tree, message, found.only);
}

export async function foresee({ worktree }: Workplace, found: Survey, into: string | undefined) {
  const { root, head, branch, tree, needsCommit } = found;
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
  if (target === branch)
    throw new Problem('usage', `The session is on ${target} itself. Name another branch, or only commit.`);
  const tip = await tipOf(root, target);
  const work = needsCommit || !head ? await standIn(root, tree) : head;
  const merged = await tryMerge(root, tip, work);
  const obstacle =
    whyUnresolved(found) ??
    (await whyAstray(found, worktree, tip)) ??
    (await obstacleIn(root, target, tip, merged.tree));
  const commits = Number(await root.read('rev-list', '--count', head ?? tip, `^${tip}`, '--'));
  return { tip, target, commits, conflicts: merged.conflicts, obstacle };
}

export async function previewMerge(
  committer: Omit<Committer, 'journal'>,
  { into }: Wishes,
): Promise<MergePreview> {
  const found = await survey(committer);
  const { tree, branch, uncommitted } = found;
  const target = into ?? committer.worktree?.target;
  const merge = target
    ? await foresee(committer, found, into).catch((error) => {
        if (into !== undefined) throw error;
        // The work can still be committed, or merged into another branch.
        return { target, commits: 0, conflicts: [], obstacle: describeError(error) };
      })
    : null;
  return { tree, branch, uncommitted, message: committer.message, merge };
}

export async function commitWork(
  committer: Committer,
  wishes: Wishes,
): Promise<{ commit: string; files: string[] }> {
  const found = await survey(committer, wishes.tree);
  if (!found.needsCommit) throw new Problem('conflict', 'All of its work is committed already.');
  return {
    commit: await commitFound(committer.journal, found, wishes.message ?? committer.message),
    files: found.uncommitted,
  };
}

export async function mergeWork(committer: Committer, wishes: Wishes): Promise<Merged> {
  const found = await survey(committer, wishes.tree);
  const { tip, target, commits, conflicts, obstacle } = await foresee(committer, found, wishes.into);
  if (conflicts.length > 0) return { outcome: 'conflict', target, commit: tip, conflicts };
  if (obstacle) throw new Problem('conflict', obstacle);
  const work = found.needsCommit
    ? await commitFound(committer.journal, found, wishes.message ?? committer.message)
    : found.head;
  if (!work || (commits === 0 && !found.needsCommit))
    return { outcome: 'nothing-to-merge', target, commit: tip, conflicts };
  const message = `Merge branch '${found.branch ?? committer.worktree?.branch}' into ${target}`;
  for (let attempt = 0; attempt < MERGE_ATTEMPTS; attempt += 1) {
    const from = await tipOf(found.root, target);
    const built = await buildMerge(found.root, { tip: from, work, message });
    if (built.outcome === 'nothing-to-merge') return { ...built, target, commit: from, conflicts };
    if (built.outcome === 'conflict')
      throw new Problem('conflict', `${target} has just changed, and now conflicts. Merge again.`);
    if ((await moveTarget(committer.journal, found.root, target, from, built.commit)) === 'moved')
      return { outcome: 'merged', target, commit: built.commit, conflicts };
  }
  throw new Problem('conflict', `${target} keeps changing. Merge again when it is at rest.`);
}

/** Returns what to tell the agent. It needs no git of its own, which its sandbox may not allow. */
export async function handBack(committer: Committer, wishes: Wishes): Promise<string> {
  // Of a worktree that is gone, the survey would be of the person's own checkout.
  await committer.range();
  const found = await survey(committer, wishes.tree);
  const { target, conflicts } = await foresee(committer, found, wishes.into);
  let files = found.marked;
  if (files.length === 0) {
    if (conflicts.length === 0) throw new Problem('conflict', `Nothing conflicts with ${target}. Merge it.`);
    if (found.needsCommit) await commitFound(committer.journal, found, wishes.message ?? committer.message);
    files = await bringIn(committer.journal, found.root, target);
  }
  return [
    `Your work conflicts with ${target}. I have begun to merge ${target} into your working tree, ${found.root.path}. These files conflict:`,
    files.map((file) => `- ${file}`).join('\n'),
    'Resolve each so that the intent of both sides is kept, remove the conflict markers, and check that the result works. Leave the merge uncommitted: I will commit it.',
  ].join('\n\n');
}

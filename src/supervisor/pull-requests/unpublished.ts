import { fetchRef } from '../../forge/remote.ts';
import { tryMerge } from '../../git/merge.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import type { Survey } from '../work/survey.ts';
import { type Pushed, sourceOf } from './follower.ts';

/** Others may have pushed to it, and its branch may be gone by now. */
export async function fetchHead(
  { follower, branch, place }: Pushed,
  { head, number }: PullRequest,
): Promise<void> {
  const source = sourceOf(follower);
  if (await source.commitOf(head)) return;
  await fetchRef(source, place.remote, `refs/heads/${branch}`).catch(() =>
    fetchRef(source, place.remote, `refs/pull/${number}/head`),
  );
}

/** Whether the session has anything, committed or not, that the pull request lacks. In doubt, it has. */
export async function hasUnpublishedWork(
  { root, head, tree, needsCommit }: Survey,
  pullRequest: PullRequest,
  lastPushed: string | undefined,
): Promise<boolean> {
  if (!head || !(await root.commitOf(pullRequest.head))) return true;
  if (!needsCommit && (await root.isAncestor(head, pullRequest.head))) return false;
  // A squashed commit has the same files, and another history.
  for (const pushed of [pullRequest.head, lastPushed ?? pullRequest.head]) {
    const isSame = (await root.find('rev-parse', '--quiet', '--verify', `${pushed}^{tree}`)) === tree;
    if (isSame && (await root.isAncestor(pushed, pullRequest.head))) return false;
  }
  return true;
}

export interface UntouchedMerge {
  commit: string;
  conflicts: string[];
}

/** A merge that is just as git began it, as a crash leaves one that the agent was not yet told of. */
export async function untouchedMergeIn({ root, tree }: Survey): Promise<UntouchedMerge | null> {
  const commit = await root.commitOf('MERGE_HEAD');
  if (!commit) return null;
  const begun = await tryMerge(root, 'HEAD', commit);
  return begun.tree === tree ? { commit, conflicts: begun.conflicts } : null;
}

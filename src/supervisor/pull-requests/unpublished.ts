import { fetchRef } from '../../forge/remote.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import type { Survey } from '../work/survey.ts';
import { type Pushed, sourceOf } from './follower.ts';

/** Others may have pushed to it, and its branch may be gone by now. */
export async function fetchHead({ follower, place }: Pushed, { head, number }: PullRequest): Promise<void> {
  const source = sourceOf(follower);
  if (await source.commitOf(head)) return;
  await fetchRef(source, place.remote, `refs/heads/${follower.branch}`).catch(() =>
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

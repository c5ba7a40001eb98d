/** One session's part in the polling: whether there is anything to ask about, as git alone can tell. */
import { type PushedBranch, placeOfBranch, pushStamp } from '../../forge/pushed-branch.ts';
import { Checkout } from '../../git/git.ts';
import type { Worktree } from '../../model/work.ts';
import type { Job } from '../runtime/job.ts';

export interface Follower {
  job: Job;
  worktree: Worktree;
  branch: string;
  /** The git directory that all of its worktrees share. */
  repository: string;
  /** The last look at its branch, and what could have changed that. */
  seen?: { stamp: string; place: PushedBranch | null };
  /** What there was to know when the forge was last asked, and since when that has been so. */
  asked?: { at: number; news: string; quietSince: number };
}

export interface Pushed {
  follower: Follower;
  place: PushedBranch;
}

/** The checkout that it was made from, which outlives the worktree. */
export function sourceOf({ job, worktree }: Follower): Checkout {
  return new Checkout(worktree.source, job.live.environment());
}

/** Null if its branch is on no forge, or has been merged there as it stands. */
export async function pushedOf(follower: Follower): Promise<Pushed | null> {
  const { job, branch, repository } = follower;
  const { pullRequest, pullRequests, pullRequestHandling, pullRequestWishes } = job.live.record.session;
  const isToldOf = Boolean(pullRequest || pullRequests?.length || pullRequestWishes);
  const stamp = pushStamp(repository, branch);
  if (!stamp && !isToldOf) return null;
  if (follower.seen?.stamp !== stamp)
    follower.seen = { stamp, place: await placeOfBranch(sourceOf(follower), branch) };
  const { place } = follower.seen;
  if (!place || !(place.commit || isToldOf)) return null;
  const hasLanded = pullRequest?.state === 'merged' && pullRequestHandling?.hasLanded;
  return hasLanded && (place.commit ?? pullRequest.head) === pullRequest.head ? null : { follower, place };
}

/** Changes when there is reason to look soon. */
export function newsOf({ follower, place }: Pushed): string {
  const { pullRequest, lastTurn, landing } = follower.job.live.record.session;
  return JSON.stringify([place.commit, pullRequest, lastTurn?.endedAt, landing?.phase]);
}

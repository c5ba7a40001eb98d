/** One session's part in the polling: whether there is anything to ask about, as git alone can tell. */
import { headStamp, type PushedBranch, placeOfBranch, pushStamp } from '../../forge/pushed-branch.ts';
import { Checkout } from '../../git/git.ts';
import type { Job } from '../runtime/job.ts';
import { isUnsettled } from './policy.ts';

interface Seen {
  place: PushedBranch | null;
  /** Those that the branch's own commits have changed since the session began. */
  files: Set<string>;
}

export interface Follower {
  job: Job;
  /** The root of its working tree, and of a checkout that outlives that. */
  root: string;
  source: string;
  /** The git directory that all of its worktrees share. */
  repository: string;
  /** The last looks at its working tree and its branches, and what could have changed them. */
  head?: { stamp: string; branch: string | null };
  seen: Map<string, Seen & { stamp: string }>;
  /** What there was to know when the forge was last asked, and since when that has been so. */
  asked?: { at: number; news: string; quietSince: number };
}

export interface Pushed {
  follower: Follower;
  branch: string;
  place: PushedBranch;
  /** If not, only a pull request whose link the session gave is its own. */
  holdsItsWork: boolean;
}

export function sourceOf({ job, source }: Follower): Checkout {
  return new Checkout(source, job.live.environment());
}

/** Null if no branch of its own is on a forge, or that has been merged there as it stands. */
export async function pushedOf(follower: Follower): Promise<Pushed | null> {
  for (const branch of await branchesOf(follower)) {
    const pushed = await pushedAs(follower, branch);
    if (pushed) return pushed;
  }
  return null;
}

/** A pull request is followed to its end. Until there is one, whoever works there may switch branches or rename one. */
async function branchesOf(follower: Follower): Promise<string[]> {
  const { session } = follower.job.live.record;
  const { worktree, pullRequest } = session;
  if (isUnsettled(session) && pullRequest?.branch) return [pullRequest.branch];
  const stamp = headStamp(follower.root);
  if (follower.head?.stamp !== stamp)
    follower.head = { stamp, branch: stamp ? await sourceOf(follower).at(follower.root).branch() : null };
  const branches = new Set([follower.head.branch, worktree?.branch]);
  return [...branches].flatMap((branch) => (branch && branch !== worktree?.target ? branch : []));
}

async function pushedAs(follower: Follower, branch: string): Promise<Pushed | null> {
  const { session } = follower.job.live.record;
  const { pullRequest, pullRequests, pullRequestHandling, pullRequestWishes, worktree, work } = session;
  const isToldOf = Boolean(pullRequest || pullRequests?.length || pullRequestWishes);
  const stamp = pushStamp(follower.repository, branch);
  if (!stamp && !isToldOf) return null;
  const last = follower.seen.get(branch);
  const { place, files } = last?.stamp === stamp ? last : await lookAt(follower, branch);
  follower.seen.set(branch, { stamp, place, files });
  if (!place || !(place.commit || isToldOf)) return null;
  const hasLanded = pullRequest?.state === 'merged' && pullRequestHandling?.hasLanded;
  if (hasLanded && (place.commit ?? pullRequest.head) === pullRequest.head) return null;
  // A checkout may be switched to anyone's branch.
  const holdsItsWork =
    [worktree?.branch, pullRequest?.branch].includes(branch) ||
    Boolean(work?.files.some((file) => files.has(file)));
  return holdsItsWork || pullRequests?.length ? { follower, branch, place, holdsItsWork } : null;
}

async function lookAt(follower: Follower, branch: string): Promise<Seen> {
  const source = sourceOf(follower);
  const { createdAt, work, worktree } = follower.job.live.record.session;
  const place = await placeOfBranch(source, branch);
  if (!place || branch === worktree?.branch) return { place, files: new Set() };
  const others = [`refs/remotes/${place.remote}/HEAD`, work?.startCommit ?? []].flat();
  const flags = ['--format=', '--name-only', '-z', '--no-renames', '--no-show-signature', '--ignore-missing'];
  const since = `--max-age=${Math.floor(createdAt / 1000)}`;
  const tip = place.commit ?? `refs/heads/${branch}`;
  const names = await source.find('log', ...flags, since, tip, '--not', ...others, '--');
  return { place, files: new Set(names?.split('\0')) };
}

/** Changes when there is reason to look soon. */
export function newsOf({ follower, branch, place }: Pushed): string {
  const { pullRequest, lastTurn, landing } = follower.job.live.record.session;
  return JSON.stringify([branch, place.commit, pullRequest, lastTurn?.endedAt, landing?.phase]);
}

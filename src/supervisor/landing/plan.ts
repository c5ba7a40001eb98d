/** What a landing would do, and whether it can begin. Nothing here changes a repository. */
import { countUnpublished } from '../../forge/pushed-branch.ts';
import { remoteFor } from '../../forge/remote.ts';
import { Checkout } from '../../git/git.ts';
import { tipOf } from '../../git/merge.ts';
import type { Landing, LandPreview, LandWishes } from '../../model/landing.ts';
import { Problem } from '../../model/problem.ts';
import { wasMendedForReview } from '../../model/review-rounds.ts';
import type { Session } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';
import { refreshGoal, whyUnverifiedNow } from '../goals/freshness.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { rangeOf } from '../work/changes.ts';
import { foresee } from '../work/commit-and-merge.ts';
import { proposeMessage } from '../work/proposed-message.ts';
import { lookAt, survey, type Workplace } from '../work/survey.ts';
import { checksFor, previewChecks } from './trial/checks.ts';
import { landingConfigOf } from './trial/config.ts';

export function workplaceOf(live: LiveSession): Workplace {
  const environment = live.environment();
  return { worktree: live.record.session.worktree, environment, range: () => rangeOf(live, environment) };
}

export function worktreeOf({ name, worktree }: Session): Worktree {
  if (worktree) return worktree;
  throw new Problem(
    'usage',
    `${name} has no worktree, so its work is in place already. \`reeve commit\` commits it.`,
  );
}

function targetOf(session: Session, into: string | undefined): string {
  const { target: own, branch, removed } = worktreeOf(session);
  if (removed)
    throw new Problem('conflict', `${session.name} has landed already. A message gives it a new worktree.`);
  const target = into ?? own;
  if (!target)
    throw new Problem('usage', 'Its worktree was made from a detached head. Name a branch with `--into`.');
  if (target === branch)
    throw new Problem('usage', `The session is on ${target} itself. Name another branch.`);
  return target;
}

/** What `queueLanding` takes. Throws if the work is no longer the tree that was `seen`. */
export async function planLanding(
  live: LiveSession,
  given: LandWishes,
  seen?: string,
): Promise<Pick<Landing, 'id' | 'wishes' | 'target' | 'queuedAt'>> {
  const { clock, newId, sessions, runGit } = live.services;
  const { session } = live.record;
  const target = targetOf(session, given.into);
  const stated = [landingConfigOf(live).defaults, given].flatMap((each) => Object.entries(each));
  const wishes: LandWishes = Object.fromEntries(stated.filter(([, value]) => value !== undefined));
  // A check that could never run is refused now.
  checksFor(live, wishes.checks);
  await runGit(tipOf, new Checkout(worktreeOf(session).source, live.environment()), target);
  if (seen !== undefined) await survey(workplaceOf(live), seen);
  await refreshGoal(live);
  // The order must not hang on the clock, which can stand still or go back.
  const places = sessions().flatMap(({ landing }) =>
    landing && landing.phase !== 'ended' ? landing.queuedAt + 1 : [],
  );
  return { id: newId(), wishes, target, queuedAt: Math.max(clock.now(), ...places) };
}

export async function previewLanding(
  live: LiveSession,
  { into, checks }: Pick<LandWishes, 'into' | 'checks'>,
): Promise<LandPreview> {
  const { session } = live.record;
  const target = targetOf(session, into);
  const { source, branch } = worktreeOf(session);
  const unverified = wasMendedForReview(session) ? null : await whyUnverifiedNow(live);
  return lookAt(workplaceOf(live), async (place) => {
    const found = await survey(place);
    const { tree, uncommitted, root, head } = found;
    const { tip, commits, conflicts, obstacle } = await foresee(place, found, target);
    const repository = new Checkout(source, live.environment());
    const remote = await remoteFor(repository, found.branch ?? branch);
    const unpublished =
      remote && head ? await countUnpublished(repository, { remote, target, commit: head }) : 0;
    return {
      ...{ tree, target, commits, uncommitted, conflicts, obstacle, unverified },
      ...previewChecks(checksFor(live, checks)),
      message: await proposeMessage(live, root, tip, tree),
      remote,
      unpublished,
      defaults: landingConfigOf(live).defaults,
    };
  });
}

/** Merged at the forge, by any method, the work counts as landed. */
import type { Found } from '../../forge/find.ts';
import { workplaceOf } from '../landing/plan.ts';
import { finishLanding, markLanded } from '../landing/policy/reducers.ts';
import type { Reducer } from '../step/step.ts';
import { survey } from '../work/survey.ts';
import type { Pushed } from './follower.ts';
import { handlingOf, isAtRest } from './policy.ts';
import { fetchHead, hasUnpublishedWork } from './unpublished.ts';

/** A session that is at work is left until it rests. */
export async function landMerged(pushed: Pushed, found: Found): Promise<Reducer | null> {
  const { pullRequest, base, mergeCommit } = found;
  const { live } = pushed.follower.job;
  const { session } = live.record;
  const handling = handlingOf(session, pullRequest);
  if (handling.hasLanded || !isAtRest(live.record)) return null;
  await fetchHead(pushed, pullRequest).catch(() => {});
  const hasMore = await survey(workplaceOf(live))
    .then((work) => hasUnpublishedWork(work, pullRequest, session.lastPushed))
    .catch(() => true);
  return (step) => {
    if (!isAtRest(step.record) || step.session.lastTurn !== session.lastTurn) return;
    step.update({ pullRequestHandling: { ...handling, hasLanded: true } });
    const commit = mergeCommit ?? pullRequest.head;
    markLanded(step, { commit, target: base, at: step.around.now, checks: [], pullRequest: pullRequest.url });
    if (!session.worktree) finishLanding(step, { archives: false });
    else if (hasMore) {
      const note = `Its worktree is kept, as it has work that #${pullRequest.number} lacked. \`reeve land --pr\` opens another.`;
      finishLanding(step, { archives: false, note });
      step.update({ archived: false });
    } else if (session.pullRequestWishes?.keep) finishLanding(step, { archives: false });
  };
}

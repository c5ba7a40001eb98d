/** Sends the agent what is wrong with its pull request, and queues the landing that will push its mending. */

import { failedRuns, type Review, reviewsByWriters } from '../../forge/evidence.ts';
import type { Found } from '../../forge/find.ts';
import type { Forge } from '../../forge/gh.ts';
import { remoteOf, tipAt } from '../../forge/remote.ts';
import { withCheckoutHooks } from '../../git/hooks.ts';
import { beginMerge } from '../../git/merge.ts';
import { whyBusy } from '../../model/busy.ts';
import { plural } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import { isOpen, Trouble } from '../../model/pull-request.ts';
import { planLanding, workplaceOf } from '../landing/plan.ts';
import { queueLanding } from '../landing/policy/reducers.ts';
import { queueMessage } from '../step/outbox.ts';
import type { Reducer } from '../step/step.ts';
import { aloneInRepository } from '../work/changes.ts';
import { survey } from '../work/survey.ts';
import { type Evidence, followUpText } from './follow-up-text.ts';
import { type Pushed, sourceOf } from './follower.ts';
import { handlingOf, leaveToPerson, takesFollowUp } from './policy.ts';
import { fetchHead, hasUnpublishedWork, type UntouchedMerge, untouchedMergeIn } from './unpublished.ts';

const KEPT_REVIEWS = 100;
const UNPUBLISHED = 'the session has work that is not pushed. `reeve land --pr` pushes it.';
const OTHERS_COMMITS = 'what others pushed to your branch';

export async function followUp(pushed: Pushed, forge: Forge, found: Found): Promise<Reducer | null> {
  const { pullRequest, reviewCount } = found;
  const { number, head, checks, hasConflicts } = pullRequest;
  const { live } = pushed.follower.job;
  const { follow_up: wanted, max_follow_ups: most } = live.services.catalog.pullRequests();
  if (!isOpen(pullRequest) || !takesFollowUp(live.record)) return null;
  const handling = handlingOf(live.record.session, pullRequest);
  const isUnsent = (trouble: Trouble) => wanted.includes(trouble) && !handling.sent.includes(trouble);

  const readsReviews = isUnsent('reviews') && reviewCount !== handling.reviewCount;
  const isNew = ({ id }: Review) => !handling.sentReviews.includes(id);
  const reviews = readsReviews ? (await reviewsByWriters(forge, number)).filter(isNew) : [];
  const read = { ...handling, ...(readsReviews && { reviewCount }) };
  const has = { checks: checks === 'failing', conflicts: hasConflicts, reviews: reviews.length > 0 };
  const troubles = Trouble.options.filter((trouble) => has[trouble] && isUnsent(trouble));
  if (troubles.length === 0) return (step) => step.update({ pullRequestHandling: read });
  if (handling.followUps >= most)
    return (step) => {
      step.update({ pullRequestHandling: read });
      const why = `Pull request #${number} still needs work after ${plural(most, 'follow-up')}, so it is left to you. \`max_follow_ups\` under [pull_requests] in config.toml allows more.`;
      leaveToPerson(step, pullRequest, why);
    };

  const begun = await checkAllIsPublished(pushed, found);
  const runs = troubles.includes('checks') ? await failedRuns(forge, head) : [];
  const landing = await planLanding(live, {
    ...live.record.session.pullRequestWishes,
    into: live.record.session.worktree?.target ?? found.base,
    pullRequest: true,
    // The pull request has its history already.
    squash: false,
    // The mending makes a verified goal stale, and the goal's checks run before the push.
    unverified: true,
    message: `Address the ${troubles.join(' and ')} of pull request #${number}`,
  });
  const merge = begun
    ? await takeUp(pushed, forge, found, begun)
    : await bringUpToDate(pushed, forge, found, troubles.includes('conflicts'));
  const text = followUpText({ number, runs, reviews, merge });
  return (step) => {
    // Once a merge is begun the agent must hear of it, whatever it has been asked since.
    if (!merge && !takesFollowUp(step.record)) return;
    step.update({
      archived: false,
      pullRequestHandling: {
        ...read,
        followUps: handling.followUps + 1,
        sent: [...handling.sent, ...troubles],
        sentReviews: [...handling.sentReviews, ...reviews.map(({ id }) => id)].slice(-KEPT_REVIEWS),
      },
    });
    const isAlone = takesFollowUp(step.record);
    queueMessage(step, { id: step.around.newId(), text, mode: 'follow-up', from: 'landing' });
    if (isAlone) queueLanding(step, landing);
  };
}

/** The mending is pushed unasked, and must not take along what the person has not chosen to publish. */
async function checkAllIsPublished(pushed: Pushed, { pullRequest }: Found): Promise<UntouchedMerge | null> {
  const {
    branch,
    follower: { job },
  } = pushed;
  const place = workplaceOf(job.live);
  // Of a worktree that is gone, the survey would be of the person's own checkout.
  await place.range();
  await fetchHead(pushed, pullRequest);
  const work = await survey(place);
  if (work.branch !== branch) throw new Problem('conflict', `its worktree is no longer on ${branch}.`);
  const begun = await untouchedMergeIn(work);
  const own = begun
    ? { ...work, tree: await work.root.read('rev-parse', 'HEAD^{tree}'), needsCommit: false }
    : work;
  if (await hasUnpublishedWork(own, pullRequest, job.live.record.session.lastPushed))
    throw new Problem('conflict', UNPUBLISHED);
  return begun;
}

/** Only a merge of what the forge has already. */
async function takeUp(
  pushed: Pushed,
  forge: Forge,
  { pullRequest, base }: Found,
  { commit, conflicts: files }: UntouchedMerge,
): Promise<Evidence['merge']> {
  const source = sourceOf(pushed.follower);
  if (await source.isAncestor(commit, pullRequest.head)) return { what: OTHERS_COMMITS, files };
  if (await source.isAncestor(commit, await tipOfBase(pushed, forge, base))) return { what: base, files };
  throw new Problem('conflict', UNPUBLISHED);
}

async function tipOfBase({ follower, place }: Pushed, forge: Forge, base: string): Promise<string> {
  const source = sourceOf(follower);
  const tip = await tipAt(source, (await remoteOf(source, forge)) ?? place.remote, base);
  if (tip) return tip;
  throw new Problem('not-found', `${base} was not found on its remote.`);
}

/**
 * Begins one merge, as the agent's sandbox may allow it neither git nor the network. What others pushed to the branch
 * comes first, since nothing can be pushed without it. A conflict that outlasts that is sent with the next head.
 */
async function bringUpToDate(
  pushed: Pushed,
  forge: Forge,
  found: Found,
  hasConflicts: boolean,
): Promise<Evidence['merge']> {
  const { follower } = pushed;
  const { live, signal } = follower.job;
  const { pullRequest, base } = found;
  const root = await withCheckoutHooks(sourceOf(follower).at(follower.root), follower.source);
  const isBehind =
    pullRequest.head !== live.record.session.lastPushed && !(await root.isAncestor(pullRequest.head, 'HEAD'));
  if (!isBehind && !hasConflicts) return null;
  const commit = isBehind ? pullRequest.head : await tipOfBase(pushed, forge, base);
  return aloneInRepository(live, async () => {
    signal.throwIfAborted();
    const tenants = live.services.sessions().filter(({ worktree }) => worktree?.path === root.path);
    const busy = tenants.map(whyBusy).find(Boolean);
    if (busy) throw new Problem('conflict', busy);
    const files = await beginMerge(live.services.journal, root, commit);
    return { what: isBehind ? OTHERS_COMMITS : `the latest ${base}`, files };
  });
}

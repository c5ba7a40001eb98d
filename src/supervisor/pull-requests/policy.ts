/** What news of its pull request does to a session's record. */
import { isDeepStrictEqual } from 'node:util';
import { busyWith, isWorkUnfinished } from '../../model/busy.ts';
import { setbackOf } from '../../model/landing.ts';
import type { SessionRecord } from '../../model/overview.ts';
import {
  describePullRequest,
  isOpen,
  type PullRequest,
  type PullRequestHandling,
  PullRequestWishes,
  troublesOf,
} from '../../model/pull-request.ts';
import type { Session } from '../../model/session.ts';
import type { Policy, Step } from '../step/step.ts';

export const pullRequestPolicy: Policy = {
  // A landing is forgotten with the next turn, and its checks must hold for what is pushed later too.
  decide(step) {
    const { wishes } = step.session.landing ?? {};
    if (wishes?.pullRequest && wishes !== step.before.session.landing?.wishes)
      step.update({ pullRequestWishes: PullRequestWishes.parse(wishes) });
  },
};

export function handlingOf(
  { pullRequestHandling }: Session,
  { url, head }: PullRequest,
): PullRequestHandling {
  if (pullRequestHandling?.url !== url)
    return { url, followUps: 0, head, sent: [], sentReviews: [], reviewCount: 0, hasLanded: false };
  return pullRequestHandling.head === head ? pullRequestHandling : { ...pullRequestHandling, head, sent: [] };
}

export function isUnsettled({ pullRequest, pullRequestHandling }: Session): boolean {
  const hasLanded = pullRequestHandling?.url === pullRequest?.url && pullRequestHandling?.hasLanded;
  return isOpen(pullRequest) || (pullRequest?.state === 'merged' && !hasLanded);
}

export function isAtRest(record: SessionRecord): boolean {
  return !isWorkUnfinished(record) && !busyWith(record, 'landing');
}

/** What the person has stopped, or has yet to see to, is not set to work behind their back. */
export function takesFollowUp(record: SessionRecord): boolean {
  const { state, ownership, landing, pausedWork, worktree } = record.session;
  const isFree = state === 'idle' && ownership === 'owned' && !pausedWork && !setbackOf(landing);
  // Without a worktree, the mending would be committed and pushed from the person's own checkout.
  return Boolean(worktree) && isFree && isAtRest(record) && record.outbox.length === 0;
}

export function notePullRequest(step: Step, pullRequest: PullRequest): void {
  const { pullRequest: known, landing } = step.session;
  if (isDeepStrictEqual(known, pullRequest)) return;
  step.update({ pullRequest, pullRequestHandling: handlingOf(step.session, pullRequest) });
  if (known?.url !== pullRequest.url) step.notice('info', `Following its pull request, ${pullRequest.url}`);
  else if (pullRequest.state === 'closed' && known.state !== 'closed') {
    step.notice(
      'warning',
      `${pullRequest.url} was closed without being merged. The work is still in its ${step.session.worktree ? 'worktree' : 'checkout'}.`,
    );
    step.update({ unread: true, archived: false });
  }
  const earlier = known?.head === pullRequest.head ? troublesOf(known) : [];
  if (troublesOf(pullRequest).some((trouble) => !earlier.includes(trouble))) step.update({ archived: false });
  if (isAtRest(step.record) && !step.session.failure && !setbackOf(landing))
    step.update({ activity: describePullRequest(pullRequest), activityCause: undefined });
}

/** Says once for each head why the agent was not asked. */
export function leaveToPerson(step: Step, { head }: PullRequest, why: string): void {
  const id = `pull-request-left:${head}`;
  if (step.around.storedItem(id)) return;
  step.notice('warning', why, id);
  step.update({ unread: true, archived: false });
}

/** What a session needs of the person. It is finer than the session's `state`, which programs rely on. */
import { busyWith } from './busy.ts';
import { setbackOf } from './landing.ts';
import { waitsForPerson } from './message.ts';
import type { SessionRecord } from './overview.ts';
import { isOpen, troublesOf } from './pull-request.ts';
import type { Session } from './session.ts';

/** The most pressing first. */
export const NEEDS = ['request', 'question', 'failure', 'result', 'landing'] as const;
export type Need = (typeof NEEDS)[number];

export function needOf(record: SessionRecord): Need | null {
  const { session, requests, outbox } = record;
  const { state, archived, unread } = session;
  if (requests.length > 0) return 'request';
  if (archived) return null;
  // Without a request, that is a blocked goal.
  if (state === 'needs-you') return 'question';
  if (state !== 'stopped' && outbox.some(waitsForPerson)) return 'failure';
  if (
    state === 'working' ||
    state === 'starting' ||
    busyWith(record, 'goal', 'limit-reset', 'children', 'landing', 'review')
  )
    return null;
  if (state === 'failed') return 'failure';
  if (asksAtRest(record)) return 'question';
  if (setbackOf(session.landing) || hasUnhandledPullRequest(session)) return 'failure';
  if (unread) return hasReviewSetback(session) ? 'failure' : 'result';
  // Its backlog lists it, and there may be hundreds.
  if (session.task) return null;
  return isReadyToLand(session) ? 'landing' : null;
}

/** It cannot be merged as it is, and no mending is on its way there. */
export function hasUnhandledPullRequest(session: Session): boolean {
  return troublesOf(session.pullRequest).length > 0 && !busyWith({ session }, 'landing');
}

/** The last that happened in it is a review that it did not pass. */
export function hasReviewSetback({ activityCause, reviewRounds }: Session): boolean {
  return activityCause === 'review' && reviewRounds?.outcome !== 'passed';
}

/** Its turn ended in a question, which no end of a goal and no merge has overtaken. */
export function asksAtRest(record: SessionRecord | undefined): boolean {
  const { state, lastTurn, activityCause } = record?.session ?? {};
  return state === 'idle' && lastTurn?.endsInQuestion === true && !activityCause;
}

/** Work that was cut short is not ready, and a pull request lands elsewhere. */
export function isReadyToLand({
  worktree,
  work,
  lastTurn,
  goal,
  pullRequest,
  pullRequests,
  activityCause,
  reviewRounds,
}: Session): boolean {
  if (!worktree || !work?.files.length || activityCause === 'merge') return false;
  if (isOpen(pullRequest) || pullRequests?.length) return false;
  if (activityCause === 'review' && reviewRounds?.outcome === 'findings-left') return false;
  const isGoalUnmet = goal?.state === 'paused' || goal?.state === 'exhausted';
  return (lastTurn?.status ?? 'completed') === 'completed' && !isGoalUnmet;
}

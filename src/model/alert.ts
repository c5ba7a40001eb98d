import type { BacklogNews } from './backlog-news.ts';
import { AGENT_WORK, busyWith } from './busy.ts';
import { describeChangedFile } from './followed-file.ts';
import { needsPerson } from './landing.ts';
import { asksAtRest, hasReviewSetback, hasUnhandledPullRequest } from './need.ts';
import type { SessionRecord } from './overview.ts';
import { describePullRequest } from './pull-request.ts';

/** A moment at which a person wants to be called. */
export interface Alert {
  event: 'needs-you' | 'failed' | 'finished';
  /** Whether the work went as was wished. Null where it only asks something. */
  outcome: 'good' | 'bad' | null;
  session: string;
  name: string;
  /** The request's summary, the failure, or how the work ended. Not yet cleaned. */
  text: string;
  request: string | null;
  /** Where it is about the end of one. `session` is then the one to look at first, and may be empty. */
  backlog?: string;
  /** Where it is about a followed file of grants, and about no session. */
  file?: string;
}

/** Compares two states of a session, so that each moment is reported once however it was reached. */
export function alertsBetween(before: SessionRecord, after: SessionRecord): Alert[] {
  const { id, name, failure, state, unread, activity, goal } = after.session;
  const about = { session: id, name, request: null, outcome: null };
  const alerts = after.requests
    .filter((request) => !before.requests.some((known) => known.id === request.id))
    .map((request): Alert => ({ ...about, event: 'needs-you', text: request.summary, request: request.id }));
  // Its backlog alerts once, at the end.
  if (before.session.task && !before.session.task.isOver) return alerts;
  if (failure && !before.session.failure)
    alerts.push({ ...about, event: 'failed', outcome: 'bad', text: failure });
  const isBlocked = state === 'needs-you' && after.requests.length === 0;
  if (isBlocked && before.session.state !== 'needs-you')
    alerts.push({
      ...about,
      event: 'needs-you',
      outcome: goal?.phase.type === 'blocked' ? 'bad' : null,
      text: activity,
    });

  const { pullRequest } = after.session;
  if (pullRequest && hasUnhandledPullRequest(after.session) && !hasUnhandledPullRequest(before.session))
    return [
      ...alerts,
      { ...about, event: 'needs-you', outcome: 'bad', text: describePullRequest(pullRequest) },
    ];

  // Work that is to land is finished only with its landing.
  if (busyWith(after, 'landing')) return alerts;
  const result = busyWith(before, 'landing') && after.session.landing?.result;
  if (result && result.outcome !== 'cancelled') {
    const news = needsPerson(result)
      ? ({ event: 'needs-you', outcome: 'bad' } as const)
      : ({ event: 'finished', outcome: 'good' } as const);
    return alerts.length > 0 ? alerts : [{ ...about, ...news, text: activity }];
  }

  // An interrupt that the person asked for leaves nothing unread, and a turn with a follow-up is not the end.
  const wasAtWork = busyWith(before, ...AGENT_WORK, 'checkpoint', 'goal', 'review');
  if (wasAtWork && state === 'idle' && unread && !busyWith(after, 'children'))
    alerts.push({ ...about, event: 'finished', outcome: outcomeAtRest(after), text: activity });
  return alerts;
}

function outcomeAtRest(record: SessionRecord): Alert['outcome'] {
  const { activityCause, goal, lastTurn } = record.session;
  if (activityCause === 'review') return hasReviewSetback(record.session) ? 'bad' : 'good';
  if (activityCause === 'goal')
    return goal?.state === 'verified' || goal?.state === 'reported-done' ? 'good' : 'bad';
  if (asksAtRest(record)) return null;
  return (lastTurn?.status ?? 'completed') === 'completed' ? 'good' : 'bad';
}

export function alertOfEnd({ backlog, event, text, session }: NonNullable<BacklogNews['lastEnd']>): Alert {
  const outcome = event === 'finished' ? 'good' : 'bad';
  return { event, outcome, text, backlog, session: session ?? '', name: `backlog ${backlog}`, request: null };
}

export function alertOfChangedFile(file: string): Alert {
  const text = describeChangedFile(file);
  return { event: 'needs-you', outcome: 'bad', text, file, session: '', name: 'grant file', request: null };
}

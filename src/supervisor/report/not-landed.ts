/** Which work has not landed, and why. */
import { type BacklogStatus, DEFAULT_BACKLOG, hasEnded, type TaskStatus } from '../../model/backlog.ts';
import { busyWith } from '../../model/busy.ts';
import { setbackOf } from '../../model/landing.ts';
import { asksAtRest, hasReviewSetback, hasUnhandledPullRequest } from '../../model/need.ts';
import { describePullRequest } from '../../model/pull-request.ts';
import type { NotLanded } from '../../model/report.ts';
import type { Request } from '../../model/request.ts';
import { describePausedWork } from '../../model/restart.ts';
import type { Session } from '../../model/session.ts';

type Standing = Pick<NotLanded, 'state' | 'reason'>;

/** A task speaks for its session. What is still under way or waits for the person is told however old it is. */
export function notLandedSince(
  since: number,
  sessions: Session[],
  requests: Request[],
  backlogs: BacklogStatus[],
): NotLanded[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const tasks = backlogs
    .flatMap((backlog) => backlog.tasks)
    .filter((task) => !hasEnded(task) || (task.endedAt ?? since) >= since);
  const ofTasks = tasks.flatMap((task): NotLanded[] => {
    // A parent's backlog has the parent's id.
    const owner = byId.get(task.backlog)?.name ?? task.backlog;
    const name = task.backlog === DEFAULT_BACKLOG ? task.id : `${owner}/${task.id}`;
    const standing = standingOfTask(task, byId.get(task.session ?? ''));
    return standing ? [{ session: task.session, name, task: `${task.backlog}/${task.id}`, ...standing }] : [];
  });
  const spokenFor = new Set(tasks.map((task) => `${task.backlog}/${task.id}`));
  const ofSessions = sessions.flatMap((session): NotLanded[] => {
    const task = session.task ? `${session.task.backlog}/${session.task.id}` : null;
    if ((task && spokenFor.has(task)) || !isOfInterest(session, since)) return [];
    const standing = standingOf(
      session,
      requests.filter((request) => request.session === session.id),
    );
    return standing ? [{ session: session.id, name: session.name, task, ...standing }] : [];
  });
  return [...ofTasks, ...ofSessions];
}

function standingOfTask(
  { state, reason, land, commit }: TaskStatus,
  session: Session | undefined,
): Standing | null {
  // The person may have mended and landed it by hand.
  if (hasEnded({ state }) && session?.activityCause === 'merge') return null;
  if (state !== 'done')
    return {
      state: state === 'landing' ? 'working' : state,
      reason: reason ?? session?.activity ?? 'It has not started.',
    };
  if (land === 'merge' && commit) return null;
  return { state, reason: (session && whereItIs(session)) ?? reason ?? 'It has nothing to land.' };
}

function isOfInterest(session: Session, since: number): boolean {
  const { state, stateSince, landing, lastTurn } = session;
  if (state === 'working' || state === 'needs-you' || busyWith({ session }, 'landing', 'limit-reset'))
    return true;
  return Math.max(stateSince, landing?.queuedAt ?? 0, lastTurn?.endedAt ?? 0) >= since;
}

function standingOf(session: Session, requests: Request[]): Standing | null {
  const { state, activity, activityCause, failure, goal, lastTurn, pullRequest, pausedWork } = session;
  const record = { session, requests, outbox: [] };
  const [request] = requests;
  if (request) return { state: 'needs-you', reason: `It ${request.summary}` };
  if (state === 'needs-you') return { state, reason: activity };
  if (state === 'working' || state === 'starting' || busyWith(record, 'landing', 'review', 'limit-reset'))
    return { state: 'working', reason: activity };
  if (activityCause === 'merge') return null;
  if (pausedWork && describePausedWork(record))
    return {
      state: 'needs-you',
      reason: 'It was paused when the supervisor stopped. `reeve resume --all` takes it up.',
    };
  const setback = failure ?? setbackOf(session.landing)?.reason;
  if (setback) return { state: 'failed', reason: setback };
  if (pullRequest && hasUnhandledPullRequest(session))
    return { state: 'needs-you', reason: describePullRequest(pullRequest) };
  if (hasReviewSetback(session) || (activityCause === 'goal' && goal?.state === 'exhausted'))
    return { state: 'failed', reason: activity };
  if (goal?.state === 'paused') return { state: 'needs-you', reason: `Its goal is paused. ${goal.reason}` };
  if (asksAtRest(record)) return { state: 'needs-you', reason: activity };
  const place = whereItIs(session);
  if (!place) return null;
  return lastTurn?.status === 'interrupted'
    ? { state: 'cancelled', reason: `Its turn was cut short. ${place}` }
    : { state: 'done', reason: place };
}

/** Null if it has nothing that could land. */
function whereItIs({ id, worktree, work, landing, pullRequest }: Session): string | null {
  if (pullRequest) return describePullRequest(pullRequest);
  if (landing?.result?.reason && landing.result.outcome !== 'landed') return landing.result.reason;
  if (!worktree || !work?.files.length) return null;
  return `Its work is in the worktree of ${worktree.branch}. \`reeve land ${id}\` lands it.`;
}

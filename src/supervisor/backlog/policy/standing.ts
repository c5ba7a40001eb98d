/** How a task that has started stands, by its session alone. */
import type { TaskState } from '../../../model/backlog.ts';
import type { TaskRecord } from '../../../model/backlog-record.ts';
import { AGENT_WORK, busyWith, isWorkUnfinished, MESSAGES_UNDER_WAY } from '../../../model/busy.ts';
import { isUnderWay, setbackOf } from '../../../model/landing.ts';
import { describeProgress } from '../../../model/landing-wording.ts';
import { waitsForPerson } from '../../../model/message.ts';
import type { FullRecord, RunReceipt } from '../../../model/run.ts';
import type { Session } from '../../../model/session.ts';

export interface Standing {
  state: Exclude<TaskState, 'skipped'>;
  reason: string | null;
  commit?: string | null;
  /** What the supervisor is to begin for it. */
  next?: 'review' | 'land';
  /** Its agent works, whether or not it has a place. */
  isAtWork?: boolean;
  /** It stands in the middle of a turn, for want of a place. */
  hasHeldAnswer?: boolean;
  /** It does nothing until a child's result comes. */
  restsForChildren?: boolean;
  /** Why it needs the person. They know of a `request` and of a `pause` already. */
  cause?: 'request' | 'pause' | 'setback';
}

export interface Circumstances {
  /** Undefined once the session is removed. */
  record: FullRecord | undefined;
  receipt(): (Pick<RunReceipt, 'state' | 'reason'> & Partial<Pick<RunReceipt, 'turns'>>) | undefined;
  hasOpenChildren: boolean;
}

export function standingOf(task: TaskRecord, { record, receipt, hasOpenChildren }: Circumstances): Standing {
  if (!record) return { state: 'cancelled', reason: 'Its session was removed.' };
  const { session, run } = record;
  const { landing, reviewRounds } = session;
  const hasHeldAnswer = Boolean(session.heldAnswers?.length);
  const isAtWork = Boolean(busyWith(record, ...AGENT_WORK)) && !hasHeldAnswer;
  const restsForChildren = hasOpenChildren && !wantsTurn(record);
  const signs = { isAtWork, hasHeldAnswer, restsForChildren };
  const working = (reason: string | null = null): Standing => ({ state: 'working', reason, ...signs });

  const over = delivered(session) ?? needOfPerson(record);
  if (over) return over;
  // The child has alerted the person, as a request does.
  if (
    session.children?.stuck &&
    busyWith(record, 'children') &&
    !isAtWork &&
    !busyWith(record, ...MESSAGES_UNDER_WAY)
  )
    return { state: 'needs-you', reason: session.children.stuck, cause: 'request' };
  if (busyWith(record, 'limit-reset')) return { state: 'waiting', reason: session.failure };
  // Before the landing, which waits for the run.
  const stall = run && !run.ending && stalled(record);
  if (stall) return stall;
  if (landing && isUnderWay(landing))
    return { state: 'landing', reason: describeProgress(landing), ...signs };
  if (run) return working();
  if (reviewRounds && reviewRounds.phase !== 'ended') return working(`Review, round ${reviewRounds.round}.`);
  if (isWorkUnfinished(record) && session.link !== 'stopped') return working();

  const { state, reason = null, turns } = receipt() ?? {};
  if (session.parent && turns && turns.at(-1)?.id !== session.lastTurn?.id)
    return afterFurtherMessage(session);
  // The person may have seen its goal through after the run.
  if (state !== 'done' && session.goal?.state !== 'verified') {
    // A task's run waits for answers, so it ends like this only when its pinned settings have changed.
    if (state === 'needs-you') return { state, reason, cause: 'setback' };
    return { state: state === 'interrupted' ? 'cancelled' : 'failed', reason };
  }
  if (hasOpenChildren) return working('Waits for its children.');
  return afterItsRun(task, session);
}

function wantsTurn(record: FullRecord): boolean {
  return Boolean(busyWith(record, ...AGENT_WORK, ...MESSAGES_UNDER_WAY, 'queued-compaction'));
}

/** A child that was given more to do after its run is judged by its last turn. */
function afterFurtherMessage({ failure, lastTurn, link }: Session): Standing {
  if (failure) return { state: 'failed', reason: failure };
  if (link !== 'stopped' && lastTurn?.status === 'completed') return { state: 'done', reason: null };
  return { state: 'cancelled', reason: 'Its work was cut short.' };
}

/** Whoever has landed, merged or pushed it. */
function delivered({ landing, landed, activityCause }: Session): Standing | undefined {
  if (isUnderWay(landing)) return undefined;
  if (landed) return { state: 'done', reason: null, commit: landed.commit };
  if (activityCause === 'merge') return { state: 'done', reason: 'You merged it.' };
  const result = landing?.result;
  if (!result || !['pull-request', 'pushed', 'nothing-to-land'].includes(result.outcome)) return undefined;
  return { state: 'done', reason: result.reason, commit: result.commit };
}

function needOfPerson({ session, requests }: FullRecord): Standing | undefined {
  const request = requests.find(({ whyAsked }) => whyAsked?.pick !== 'under-way');
  if (request) return { state: 'needs-you', reason: `The agent ${request.summary}`, cause: 'request' };
  if (!session.pausedWork || session.pausedWork.goesOn) return undefined;
  const reason = 'The supervisor was stopped. `reeve resume --all` goes on.';
  return { state: 'needs-you', reason, cause: 'pause' };
}

/** Its run is open, and waits for the person. */
function stalled(record: FullRecord): Standing | undefined {
  const { goal, lastTurn, pausedWork, name } = record.session;
  if (isWorkUnfinished(record) || pausedWork || busyWith(record, 'opening')) return undefined;
  if (record.outbox.some(waitsForPerson))
    return { state: 'needs-you', reason: `A message waits for you: see \`reeve queue ls ${name}\`.` };
  if (goal?.state === 'needs-you') return { state: 'needs-you', reason: goal.reason };
  if (goal?.state === 'paused') return { state: 'needs-you', reason: goal.reason, cause: 'pause' };
  const isInTurnStage = record.run?.stages.some(({ begun, finished }) => begun?.id && !finished);
  if (!isInTurnStage || !record.run?.isPrepared || busyWith(record, 'queued-compaction')) return undefined;
  const cause = lastTurn?.status === 'interrupted' ? 'Its turn was interrupted.' : 'Its prompt was removed.';
  return { state: 'needs-you', reason: `${cause} Send it a message.`, cause: 'pause' };
}

function afterItsRun({ draft, setback }: TaskRecord, session: Session): Standing {
  const { landing, lastTurn, reviewRounds: review, link } = session;
  const setBack = (reason: string | null): Standing => ({ state: 'needs-you', reason, cause: 'setback' });
  if (landing?.result?.outcome === 'cancelled') return { state: 'cancelled', reason: landing.result.reason };
  if (link === 'stopped') return { state: 'cancelled', reason: 'Its session was stopped.' };
  const unlanded = setbackOf(landing);
  if (unlanded) return setBack(unlanded.reason);
  if (setback && setback.turn === (lastTurn?.id ?? null)) return setBack(setback.reason);
  if (session.failure) return setBack(session.failure);
  if (setback && lastTurn && lastTurn.status !== 'completed')
    return setBack('Its last turn was cut short. Send it a message, or retry it.');

  const hasWorkedSince = lastTurn && review?.endedAt && lastTurn.endedAt > review.endedAt;
  if (draft.review && (!review || (hasWorkedSince && review.outcome !== 'passed')))
    return { state: 'working', reason: 'Its review begins.', next: 'review' };
  if (draft.review && review && review.outcome !== 'passed') {
    const cause = review.reason ?? `Its review left ${review.findings.length} of its findings.`;
    return setBack(`${cause} Have it mended, retry it, or land it yourself.`);
  }
  return draft.land === 'none'
    ? { state: 'done', reason: null }
    : { state: 'landing', reason: null, next: 'land' };
}

/** The person has taken up the session of a task that had failed or was cancelled, or a child has a further message. */
export function hasRevived({ ending }: TaskRecord, record: FullRecord): boolean {
  const { session, run } = record;
  if (ending && session.parent && session.link !== 'stopped' && busyWith(record, 'queued-message'))
    return true;
  if (!ending || ending.state === 'done') return false;
  const { goal, landing } = session;
  const isVerifiedSince = goal?.state === 'verified' && (goal.endedAt ?? 0) > ending.at;
  return Boolean(delivered(session) || isUnderWay(landing) || (run && !run.ending) || isVerifiedSince);
}

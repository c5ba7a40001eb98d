/** A session that the account's usage limit has parked, and going on when it resets. */
import type { WatchdogConfig } from '../../../config/schema.ts';
import { formatMoment } from '../../../model/format.ts';
import { deadlineOf } from '../../../model/goal.ts';
import { hasUncertainMessage, releaseAfterFailure, retryFailedTurn } from '../../step/go-on.ts';
import type { Step } from '../../step/step.ts';
import { fail } from '../../step/turn-end.ts';
import { cutTurn } from './cut.ts';
import { updateWatchdogs } from './state.ts';

const MOST_RESUMES_IN_A_ROW = 5;
const SHORT_WAIT_MS = 2 * 60_000;
const GOES_ON = 'Reeve goes on then.';
const RETRY_THEN = 'Retry then, or stop the session.';

export function limitReached(step: Step, reason: string, resetsAt: number | undefined): void {
  const when = resetsAt
    ? `It resets at ${formatMoment(resetsAt)}. ${RETRY_THEN}`
    : 'The agent gave no reset time. Retry later, or stop the session.';
  fail(step, `${reason} ${when}`);
  updateWatchdogs(step, { limit: { resetsAt: resetsAt ?? null, resumes: false } });
}

/** An agent that sat out the limit by itself would go on without the opt-in, and through a pause. */
export function agentAwaitsReset(step: Step, resetsAt: number): void {
  if (step.session.turn?.phase !== 'running' || resetsAt - step.around.now <= SHORT_WAIT_MS) return;
  cutTurn(step, { by: 'limit', reason: 'The usage limit is reached.', goesOn: true, resetsAt });
}

export function checkLimit(step: Step, config: () => WatchdogConfig): void {
  const { watch, failure, turn, lastTurn } = step.session;
  if (step.ended && step.ended.cause !== 'usage-limit') updateWatchdogs(step, { limitResumes: undefined });
  if (!watch?.limit) return;
  const { resetsAt, resumes } = watch.limit;
  if (!failure || turn || lastTurn?.cause !== 'usage-limit' || lastTurn.superseded) {
    updateWatchdogs(step, { limit: undefined });
  } else if (resetsAt !== null && step.ended) {
    const isWanted = config().resumeAfterLimit && (watch.limitResumes ?? 0) < MOST_RESUMES_IN_A_ROW;
    if (isWanted && isGoalOpenAt(step, resetsAt) && !hasUncertainMessage(step)) planResume(step, resetsAt);
  } else if (resetsAt !== null && step.around.now >= resetsAt) {
    updateWatchdogs(step, { limit: undefined });
    if (resumes && config().resumeAfterLimit && mayResume(step)) resumeWork(step);
    else reword(step, `The usage limit reset at ${formatMoment(resetsAt)}. Retry, or stop the session.`);
  } else if (hasUncertainMessage(step)) {
    callOffResume(step);
  }
}

export function callOffResume(step: Step): void {
  const { watch, failure } = step.session;
  if (!watch?.limit?.resumes || !failure) return;
  updateWatchdogs(step, { limit: { ...watch.limit, resumes: false } });
  reword(step, failure.replace(GOES_ON, RETRY_THEN));
}

function planResume(step: Step, resetsAt: number): void {
  const { failure } = step.session;
  if (!failure) return;
  const text = failure.replace(RETRY_THEN, GOES_ON);
  const notice = step.items.find((item) => item.kind === 'notice' && item.text === failure);
  if (notice) notice.text = text;
  updateWatchdogs(step, { limit: { resetsAt, resumes: true } });
  reword(step, text);
}

/** A goal that had ended before the turn began has no say in it. */
function isGoalOpenAt({ session: { goal, lastTurn } }: Step, time: number): boolean {
  if (!goal) return true;
  return goal.endedAt === null ? time < deadlineOf(goal) : goal.endedAt < (lastTurn?.startedAt ?? 0);
}

function mayResume(step: Step): boolean {
  const { goal, link } = step.session;
  const isPaused = step.around.grantSnapshot().paused || goal?.state === 'paused' || link === 'stopped';
  return !isPaused && isGoalOpenAt(step, step.around.now) && !hasUncertainMessage(step);
}

function resumeWork(step: Step): void {
  retryFailedTurn(step);
  releaseAfterFailure(step);
  updateWatchdogs(step, { limitResumes: (step.session.watch?.limitResumes ?? 0) + 1 });
  step.update({ failure: null, activity: 'Resumed' });
  step.notice('info', 'The usage limit has reset, so the work goes on.');
}

function reword(step: Step, failure: string): void {
  step.update({ failure, activity: failure });
}

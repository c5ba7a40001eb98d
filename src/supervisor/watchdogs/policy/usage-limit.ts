/** A session that the account's usage limit has parked, and going on when it resets. */

import { formatMoment } from '../../../model/format.ts';
import { deadlineOf } from '../../../model/goal.ts';
import type { WatchdogState } from '../../../model/watchdogs.ts';
import { hasUncertainMessage, releaseAfterFailure, retryFailedTurn } from '../../step/go-on.ts';
import type { Step } from '../../step/step.ts';
import { endTurn, fail } from '../../step/turn-end.ts';
import { cutTurn } from './cut.ts';
import { isSteered } from './reach.ts';
import { updateWatchdogs } from './state.ts';

const MOST_RESUMES_IN_A_ROW = 5;
const SHORT_WAIT_MS = 2 * 60_000;
const REACHED = 'The usage limit is reached.';
export const NO_LIMIT = { limit: undefined, limitReason: undefined };

/** Ends the turn that met the limit. */
export function limitReached(step: Step, reason: string, resetsAt: number | undefined): void {
  endTurn(step, 'failed', 'usage-limit');
  const to = step.around.fallback();
  if (to !== undefined && mayFallBack(step)) {
    updateWatchdogs(step, { fallback: { to, reason, resetsAt } });
    step.update({ failure: null, activity: `At its usage limit. Handing over to ${to}` });
  } else {
    park(step, reason, resetsAt);
  }
}

function mayFallBack(step: Step): boolean {
  const { goal, link, elsewhere } = step.session;
  const isPaused = step.around.grantSnapshot().paused || link === 'stopped' || step.record.run?.ending;
  const isGoalPaused = goal?.state === 'paused' && goal.phase.type === 'turn';
  return !isPaused && !isGoalPaused && !elsewhere && isGoalOpenAt(step, step.around.now);
}

/** The session fails, and goes on at the reset if it may. */
export function park(step: Step, reason: string, resetsAt: number | undefined): void {
  const { lastTurn } = step.session;
  const limit = {
    resetsAt: resetsAt ?? null,
    resumes: resetsAt !== undefined && mayPlanResume(step, resetsAt),
  };
  fail(step, describeLimit(reason, limit));
  // It is still that turn which a retry goes on with.
  step.update({ lastTurn });
  updateWatchdogs(step, { limit, limitReason: limit.resumes ? reason : undefined });
}

function describeLimit(reason: string, { resetsAt, resumes }: NonNullable<WatchdogState['limit']>): string {
  if (!resetsAt) return `${reason} The agent gave no reset time. Retry later, or stop the session.`;
  const next = resumes ? 'Reeve goes on then.' : 'Retry then, or stop the session.';
  return `${reason} It resets at ${formatMoment(resetsAt)}. ${next}`;
}

/** An agent that sat out the limit by itself would go on without the opt-in, and through a pause. */
export function agentAwaitsReset(step: Step, resetsAt: number): void {
  if (step.session.turn?.phase !== 'running' || resetsAt - step.around.now <= SHORT_WAIT_MS) return;
  cutTurn(step, { by: 'limit', reason: REACHED, goesOn: true, resetsAt });
}

export function checkLimit(step: Step): void {
  const { watch, failure, turn, lastTurn } = step.session;
  if (step.ended && step.ended.cause !== 'usage-limit') updateWatchdogs(step, { limitResumes: undefined });
  if (!watch?.limit) return;
  const { resetsAt, resumes } = watch.limit;
  if (!failure || turn || lastTurn?.cause !== 'usage-limit' || lastTurn.superseded) {
    updateWatchdogs(step, NO_LIMIT);
  } else if (resetsAt !== null && step.around.now >= resetsAt && !step.ended) {
    updateWatchdogs(step, NO_LIMIT);
    if (resumes && step.around.watchdogs().resumeAfterLimit && mayResume(step)) {
      resumeWork(step);
      step.notice('info', 'The usage limit has reset, so the work goes on.');
    } else reword(step, `The usage limit reset at ${formatMoment(resetsAt)}. Retry, or stop the session.`);
  } else if (hasUncertainMessage(step)) {
    callOffResume(step);
  }
}

export function callOffResume(step: Step): void {
  const { watch, failure } = step.session;
  if (watch?.fallback) {
    // Its messages are held, and meet the limit again if the person sends them.
    updateWatchdogs(step, { fallback: undefined });
    step.update({ activity: watch.fallback.reason });
  }
  if (!watch?.limit?.resumes || !failure) return;
  const limit = { ...watch.limit, resumes: false };
  updateWatchdogs(step, { limit, limitReason: undefined });
  reword(step, describeLimit(watch.limitReason ?? REACHED, limit));
}

function mayPlanResume(step: Step, resetsAt: number): boolean {
  const { watch } = step.session;
  const isWanted =
    step.around.watchdogs().resumeAfterLimit && (watch?.limitResumes ?? 0) < MOST_RESUMES_IN_A_ROW;
  return isWanted && isSteered(step.session) && isGoalOpenAt(step, resetsAt) && !hasUncertainMessage(step);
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

export function resumeWork(step: Step): void {
  retryFailedTurn(step);
  releaseAfterFailure(step);
  updateWatchdogs(step, { limitResumes: (step.session.watch?.limitResumes ?? 0) + 1 });
  step.update({ failure: null, activity: 'Resumed' });
}

function reword(step: Step, failure: string): void {
  step.update({ failure, activity: failure });
}

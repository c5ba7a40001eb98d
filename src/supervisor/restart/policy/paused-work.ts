/** Pausing a session's work as the supervisor ends, and taking it up under the next. */
import { AGENT_WORK, busyWith } from '../../../model/busy.ts';
import { type Goal, isPursued } from '../../../model/goal.ts';
import { describePausedWork, hasGoalOrRun, pausedParts } from '../../../model/restart.ts';
import { isUnderReview } from '../../../model/review-rounds.ts';
import type { Run } from '../../../model/run.ts';
import { isLinked } from '../../../model/session.ts';
import type { Turn } from '../../../model/turn.ts';
import { tellGoal } from '../../goals/policy/reducers.ts';
import { currentStage, resumeRun } from '../../runs/policy/index.ts';
import { goOnFrom, hasUncertainMessage } from '../../step/go-on.ts';
import { close, isWatched } from '../../step/link.ts';
import { holdAll, releaseMessage } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';
import { callOffResume, resumeWork } from '../../watchdogs/policy/usage-limit.ts';

const STOPPED = 'The supervisor was stopped.';

/** The person has stopped the supervisor, so nothing goes on until they say so. */
export function pauseForStop(step: Step): void {
  const {
    run,
    session: { goal, lastTurn },
  } = step.record;
  // A run's next attempt would resume its goal.
  const isRunPaused = goal?.state === 'paused' && goal.id === run?.goalId && !goal.pausedWithAll;
  tellGoal(step, { type: 'paused', reason: STOPPED, by: 'shutdown' });
  if (lastTurn && busyWith(step, 'limit-reset'))
    step.update({ lastTurn: { ...lastTurn, cutByShutdown: true } });
  pauseUntilResumed(step, run && !run.ending && !isRunPaused ? run.id : undefined);
  callOffResume(step);
  step.tell({ type: 'run-abandoned', reason: STOPPED });
}

/** At a signal or a restart, goals and runs go on under the next supervisor, and so does what is only queued. */
export function pauseForNextSupervisor(step: Step): void {
  const { session } = step;
  if (!busyWith(step, ...AGENT_WORK) || isWatched(step)) {
    closeForNow(step);
  } else if (hasGoalOrRun(step.record) || busyWith(step, 'review')) {
    const isDriven = hasGoalOrRun(step.record) && session.turn?.purpose === 'work';
    step.update({
      pausedWork: { goesOn: true, turn: !isDriven, messages: idsOf(step, 'sent') },
    });
    markTurn(step, 'The supervisor was shut down during this turn. The work goes on when it starts again.');
    closeForNow(step);
  } else {
    pauseUntilResumed(step);
  }
}

function pauseUntilResumed(step: Step, run?: string): void {
  const earlier = pausedParts(step.record);
  const messages = new Set([
    ...earlier.messages.map(({ id }) => id),
    ...idsOf(step, 'queued'),
    ...idsOf(step, 'sent'),
  ]);
  markTurn(
    step,
    'The supervisor was stopped during this turn. Send a message to go on, or run `reeve resume --all`.',
  );
  holdAll(step, STOPPED);
  closeLink(step);
  const { turn, goal } = step.session;
  const isDriven = turn?.purpose === 'work' && Boolean(run ?? goal?.pausedByShutdown);
  const pausedWork = {
    goesOn: false,
    turn: turn ? !isDriven : earlier.turn || Boolean(!run && busyWith(step, 'limit-reset')),
    run: run ?? earlier.run,
    messages: [...messages],
    ...(isUnderReview(step.session.reviewRounds) && { review: true }),
  };
  if (describePausedWork({ ...step.record, session: { ...step.session, pausedWork } }))
    step.update({ pausedWork });
}

function markTurn(step: Step, notice: string): void {
  const { turn } = step.session;
  if (!turn || !wouldGoOn(turn, step.session.goal) || isWatched(step)) return;
  step.update({ turn: { ...turn, cutByShutdown: true } });
  step.notice('warning', notice);
}

/** One that is being interrupted does only if a watchdog has cut it, and that or a goal would try again. */
function wouldGoOn({ phase, cut }: Turn, goal: Goal | null | undefined): boolean {
  if (phase !== 'interrupting') return true;
  return Boolean(cut && (cut.goesOn || (goal && (isPursued(goal) || goal.pausedByShutdown))));
}

function closeForNow(step: Step): void {
  const { compactQueued } = step.session;
  closeLink(step);
  step.update({ compactQueued });
}

function closeLink(step: Step): void {
  if (isLinked(step.session.link)) close(step, 'closed');
}

function idsOf({ outbox }: Step, delivery: 'queued' | 'sent'): string[] {
  return outbox.flatMap((message) => (message.delivery === delivery ? message.id : []));
}

/** `run` is the session's, if that is still open, or else its next attempt. */
export function takeUpPausedWork(step: Step, run: Run | undefined): void {
  const { goal, turn, messages } = pausedParts(step.record);
  const { lastTurn } = step.session;
  step.update({ pausedWork: null });
  if (goal) tellGoal(step, { type: 'resumed', asItWas: true });
  // The goal of an open run was never paused, unless by the person.
  const isLeftToGoal = run && run === step.record.run && currentStage(run)?.kind === 'goal';
  if (run && !run.ending && !isLeftToGoal) resumeRun(step, run);
  // Whether that one arrived is for the person to say, and the others wait behind it.
  if (hasUncertainMessage(step)) return;
  for (const { id, delivery } of step.outbox)
    if (delivery === 'held' && messages.some((message) => message.id === id)) releaseMessage(step, id);

  const wasUnread = step.outbox.some(({ id }) => id === lastTurn?.message);
  if (!turn || !lastTurn || step.session.turn) return;
  // If the limit still holds, the turn meets it again and waits anew.
  if (lastTurn.cause === 'usage-limit') resumeWork(step);
  else if (!wasUnread) goOnFrom(step, lastTurn);
}

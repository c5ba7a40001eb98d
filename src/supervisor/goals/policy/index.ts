/** Runs after every reducer: tells the goal how things stand, and carries out what it has come to. */

import { type Goal, isFinished, isPursued } from '../../../model/goal.ts';
import { type Message, waitsForPerson } from '../../../model/message.ts';
import type { EndedTurn } from '../../../model/turn.ts';
import { isHeldByFailure, releaseAfterFailure } from '../../step/go-on.ts';
import { letGo } from '../../step/link.ts';
import type { Step } from '../../step/step.ts';
import { interrupt } from '../../step/turns.ts';
import { cutTurn } from '../../watchdogs/policy/cut.ts';
import { readReport } from './brief.ts';
import { MOST_TURNS_WITHOUT_PROGRESS } from './decide.ts';
import { pauseGoal, tellGoal } from './reducers.ts';

/** `before` is the goal as this step found it. */
export function pursue(step: Step, before: Goal | null | undefined): void {
  dropUnsentContinuations(step);
  if (!step.session.goal) return;
  if (step.ended?.purpose === 'work') reportTurn(step, step.ended);
  else if (step.ended?.purpose === 'compact') passOverCompaction(step, step.ended);
  followPauses(step);
  tellGoal(step, { type: 'looked', obstacle: obstacleOf(step) });

  const { goal } = step.session;
  const earlier = before?.id === goal.id ? before : undefined;
  const isTryingAgain = earlier?.phase.type === 'waiting' && goal.phase.type === 'due';
  if (isTryingAgain && goal.state === 'active') releaseAfterFailure(step);
  if (earlier && !isFinished(earlier) && goal.state === 'exhausted') endWorkOn(step, earlier);
  announce(step, goal, earlier);
}

/** A pause lets the goal's own turn go on, but not past a budget. A turn begun since is the person's. */
function endWorkOn(step: Step, earlier: Goal): void {
  const { turn, workingSubagents, goal } = step.session;
  const isGoalsWork = isPursued(earlier) || earlier.phase.type === 'turn';
  if (!isGoalsWork || (!turn && workingSubagents === 0)) return;
  interrupt(step);
  cutTurn(step, { by: 'budget', reason: goal?.reason ?? '', goesOn: false });
  if (turn?.cut?.overdue) letGo(step);
}

/** If the context is too full to go on, the next turn fails, and that counts. */
function passOverCompaction(step: Step, { status, cause }: EndedTurn): void {
  const { goal } = step.session;
  if (status !== 'failed' || cause === 'usage-limit' || !goal || !isPursued(goal)) return;
  step.update({ failure: null, activity: 'The compaction failed. The goal goes on' });
  if (goal.phase.type !== 'waiting') releaseAfterFailure(step);
}

/** The next one is written afresh. One that may have arrived stays, for the person to decide. */
function dropUnsentContinuations(step: Step): void {
  for (const message of step.outbox.filter(({ from }) => from === 'goal')) {
    const { delivery } = message;
    if (delivery !== 'sent' && delivery !== 'uncertain' && message.note !== null) step.removeMessage(message);
  }
}

function reportTurn(step: Step, turn: EndedTurn): void {
  if (turn.status === 'completed') {
    tellGoal(step, { type: 'turn-completed', ...readReport(step.answerOf(turn)) });
  } else if (turn.status === 'interrupted' && !turn.cause) {
    tellGoal(step, { type: 'turn-interrupted' });
  } else {
    tellGoal(step, { type: 'turn-failed', cause: turn.cause });
    const { goal, capabilities } = step.session;
    if (!goal || !isPursued(goal) || goal.phase.type !== 'waiting') return;
    // The goal tries again by itself, so the person is not called.
    const seconds = Math.round((goal.phase.until - step.around.now) / 1000);
    step.update({ failure: null, activity: `The turn failed. The goal goes on in ${seconds} s` });
    if (turn.cause === 'out-of-context' && capabilities.compact) step.update({ compactQueued: true });
  }
}

function followPauses(step: Step): void {
  const { goal, link, elsewhere } = step.session;
  if (!goal || isFinished(goal)) return;
  if (link === 'stopped') pauseGoal(step, 'The session was stopped.');
  else if (elsewhere) pauseGoal(step, `The session runs in ${elsewhere.where}.`);
  else if (step.around.grantSnapshot().paused)
    tellGoal(step, { type: 'paused', reason: 'All grants and goals are paused.', withAll: true });
  else if (goal.pausedWithAll) tellGoal(step, { type: 'resumed' });
}

function obstacleOf({ session, requests: [request], outbox }: Step): string | null {
  const { failure, watch, turn, goal } = session;
  if (request) return `The session ${request.summary}`;
  if (turn) return failure;
  if (outbox.some(({ delivery }) => delivery === 'queued' || delivery === 'sent')) return null;
  if (failure) return watch?.limit?.resumes ? null : failure;
  const goesWithRetry = (message: Message) => goal?.phase.type === 'waiting' && isHeldByFailure(message);
  return outbox.some((message) => waitsForPerson(message) && !goesWithRetry(message))
    ? 'A message waits for you. Send it again, or remove it.'
    : null;
}

const HEADLINES: Partial<Record<Goal['state'], string>> = {
  paused: 'Goal paused',
  'reported-done': 'Goal reported done',
  verified: 'Goal verified',
  exhausted: 'Goal exhausted',
};

const DOINGS: Partial<Record<Goal['phase']['type'], string>> = {
  checks: 'Checking the goal',
  review: 'A reviewer judges the goal',
};

function announce(step: Step, goal: Goal, earlier: Goal | undefined): void {
  const { state, phase, reason } = goal;
  const isNewState = state !== earlier?.state;
  const isNewPhase = phase.type !== earlier?.phase.type;
  const headline = HEADLINES[state];
  if (!earlier) step.notice('info', `Goal set: ${goal.objective}`);
  if (headline && isNewState)
    step.notice(state === 'exhausted' ? 'warning' : 'info', `${headline}. ${reason}`);
  else if (phase.type === 'blocked' && isNewPhase) step.notice('warning', phase.reason);

  if (step.session.turn || step.session.failure) return;
  const endedInThisTurn =
    step.ended && (goal.endedAt ?? -1) >= step.ended.startedAt && earlier?.phase.type === 'turn';
  if (headline && (isNewState || endedInThisTurn)) {
    // A pause that the person asked for is no news to them.
    const unread = isFinished(goal) || goal.turnsWithoutProgress >= MOST_TURNS_WITHOUT_PROGRESS;
    step.update({ activity: `${headline}: ${reason}`, unread });
  } else if (isNewState || isNewPhase) {
    const activity = state === 'active' ? DOINGS[phase.type] : reason;
    if (activity) step.update({ activity });
  }
}

/** Tells the goal how things stand, and carries out what it has come to. */

import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from '../../../model/busy.ts';
import { abilitiesOf, goalCaveatOf } from '../../../model/elsewhere.ts';
import { type Goal, isAtWorkOn, isFinished, isPursued } from '../../../model/goal.ts';
import { type Message, waitsForPerson } from '../../../model/message.ts';
import type { EndedTurn } from '../../../model/turn.ts';
import { isHeldByFailure, releaseAfterFailure } from '../../step/go-on.ts';
import { letGo } from '../../step/link.ts';
import type { Policy, Step } from '../../step/step.ts';
import { interrupt } from '../../step/turns.ts';
import { cutTurn } from '../../watchdogs/policy/cut.ts';
import { continuationOf, readReport, restated } from './brief.ts';
import { MOST_TURNS_WITHOUT_PROGRESS } from './decide.ts';
import { isGoalsMove, mayChangeFiles, pauseGoal, tellGoal } from './reducers.ts';

export const goalPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'work-begun') tellGoal(step, { type: 'turn-started' });
    else if (event.type === 'compacted') tellGoal(step, { type: 'compacted' });
    else if (event.type === 'spending-grew') tellGoal(step, { type: 'spent', growth: event.growth });
  },
  decide(step) {
    pursue(step);
    revokeGrantsOfEndedGoals(step);
  },
  ownMessage(record) {
    const { goal, notReady } = record.session;
    const isDue = goal?.phase.type === 'due' && isGoalsMove(record) && !notReady;
    return isDue ? { text: continuationOf(goal), from: 'goal' } : undefined;
  },
  outgoing: withGoalStated,
};

/** A command of the agent's own must keep its first word. */
function withGoalStated(step: Step, message: Message): Message {
  const { goal } = step.session;
  if (!goal || !isPursued(goal) || goal.briefed || message.review || message.text.startsWith('/'))
    return message;
  tellGoal(step, { type: 'briefed' });
  return message.from === 'goal' ? message : { ...message, text: restated(goal, message.text) };
}

function revokeGrantsOfEndedGoals(step: Step): void {
  const { id, goal } = step.session;
  if (goal === undefined) return;
  const kept = [undefined, goal && !isFinished(goal) ? goal.id : undefined];
  step.revokeGrants((grant) => grant.session === id && !kept.includes(grant.goal), {
    why: 'its goal ended',
    withGoal: true,
  });
}

function pursue(step: Step): void {
  const before = step.before.session.goal;
  dropUnsentContinuations(step);
  if (!step.session.goal) return;
  if (mayChangeFiles(step)) tellGoal(step, { type: 'stirred' });
  if (step.ended?.purpose === 'work') reportTurn(step, step.ended);
  else if (step.ended?.purpose === 'compact') passOverCompaction(step, step.ended);
  followPauses(step);
  tellGoal(step, { type: 'looked', obstacle: obstacleOf(step) });

  const { goal } = step.session;
  const earlier = before?.id === goal.id ? before : undefined;
  const isTryingAgain = earlier?.phase.type === 'waiting' && goal.phase.type === 'due';
  if (isTryingAgain && goal.state === 'active') releaseAfterFailure(step);
  if (earlier && !isFinished(earlier) && goal.state === 'exhausted') endWorkOn(step, earlier);
  if (earlier && !isFinished(earlier) && isFinished(goal)) dropRetries(step);
  announce(step, goal, earlier);
}

/** A turn that a watchdog cut may have used up the budget, and then nothing more is spent on it. */
function dropRetries(step: Step): void {
  for (const message of step.outbox) {
    if (message.from === 'watchdog' && message.delivery === 'queued') step.removeMessage(message);
  }
}

function endWorkOn(step: Step, earlier: Goal): void {
  const { turn, goal, elsewhere } = step.session;
  if (!isAtWorkOn(earlier) || !busyWith(step, ...AGENT_WORK)) return;
  interrupt(step);
  cutTurn(step, { by: 'budget', reason: goal?.reason ?? '', goesOn: false });
  if (turn?.cut?.overdue && !elsewhere) letGo(step);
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
    tellGoal(step, { type: turn.cutByShutdown ? 'turn-cut-by-shutdown' : 'turn-interrupted' });
  } else {
    tellGoal(step, { type: 'turn-failed', cause: turn.cause });
    const { goal, capabilities } = step.session;
    if (!goal || !isPursued(goal) || goal.phase.type !== 'waiting') return;
    // The goal tries again by itself, so the person is not called.
    const seconds = Math.round((goal.phase.until - step.around.now) / 1000);
    step.update({ failure: null, activity: `The turn failed. The goal goes on in ${seconds} s` });
    const canCompact = capabilities.compact && abilitiesOf(step.session).driven;
    if (turn.cause === 'out-of-context' && canCompact) step.update({ compactQueued: true });
  }
}

function followPauses(step: Step): void {
  const { goal, link, elsewhere } = step.session;
  if (!goal || isFinished(goal)) return;
  // Other permissions hold in the new place, so going on there is for the person to say.
  const before = step.before.session.elsewhere;
  const hasMoved = before?.how !== elsewhere?.how;
  if (link === 'stopped') pauseGoal(step, 'The session was stopped.');
  else if (elsewhere && (hasMoved || !abilitiesOf(step.session).continued))
    pauseGoal(step, `The session runs in ${elsewhere.where}.`);
  else if (hasMoved) pauseGoal(step, `It no longer runs in ${before?.where}. Resume the goal to go on here.`);
  else if (step.around.grantSnapshot().paused)
    tellGoal(step, { type: 'paused', reason: 'All grants and goals are paused.', by: 'all' });
  else if (goal.pausedWithAll) tellGoal(step, { type: 'resumed', asItWas: true });
}

function obstacleOf({ record }: Step): string | null {
  const { session, requests, outbox } = record;
  const [request] = requests;
  const { failure, turn, goal, notReady } = session;
  if (request) return `The session ${request.summary}`;
  if (turn) return failure;
  if (busyWith(record, ...MESSAGES_UNDER_WAY)) return null;
  if (failure) return busyWith(record, 'limit-reset') ? null : failure;
  if (notReady?.reason && goal?.phase.type === 'due') return notReady.reason;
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
  if (!earlier) {
    step.notice('info', `Goal set: ${goal.objective}`);
    const caveat = goalCaveatOf(step.session);
    if (caveat) step.notice('info', caveat);
  }
  if (headline && isNewState)
    step.notice(state === 'exhausted' ? 'warning' : 'info', `${headline}. ${reason}`);
  else if (phase.type === 'blocked' && isNewPhase) step.notice('warning', phase.reason);

  if (step.session.turn || step.session.failure) return;
  if (earlier && goal.stale !== earlier.stale && step.session.activityCause === 'goal')
    step.update({ activity: `${headline}${goal.stale ? ' (stale)' : ''}: ${reason}`, activityCause: 'goal' });
  const endedInThisTurn =
    step.ended && (goal.endedAt ?? -1) >= step.ended.startedAt && earlier?.phase.type === 'turn';
  if (headline && (isNewState || endedInThisTurn)) {
    // A pause that the person asked for is no news to them.
    const unread = isFinished(goal) || goal.turnsWithoutProgress >= MOST_TURNS_WITHOUT_PROGRESS;
    step.update({ activity: `${headline}: ${reason}`, activityCause: 'goal', unread });
  } else if (isNewState || isNewPhase) {
    const activity = state === 'active' ? DOINGS[phase.type] : reason;
    if (activity) step.update({ activity });
  }
}

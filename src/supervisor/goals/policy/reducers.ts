/** How the rest of a session's life touches its goal. `pursue.ts` draws the consequences. */

import { type Goal, isFinished, isPursued, presentGoal } from '../../../model/goal.ts';
import type { Message } from '../../../model/message.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { Problem } from '../../../model/problem.ts';
import { checkOwned } from '../../step/elsewhere.ts';
import type { Step } from '../../step/step.ts';
import { continuationOf, restated } from './brief.ts';
import { decideGoal, type GoalEvent } from './decide.ts';

export function tellGoal(step: Step, event: GoalEvent): void {
  const { goal } = step.session;
  if (goal) step.update({ goal: decideGoal(goal, event, step.around.now) });
}

/** Every turn of work counts, whoever started it. */
export function takeUpTurn(step: Step): void {
  tellGoal(step, { type: 'turn-started' });
}

export function setGoal(step: Step, goal: Goal): void {
  checkOwned(step.session);
  if (step.session.goal) step.archivedGoals.push(step.session.goal);
  step.update({ goal });
  makeWay(step);
}

export function pauseGoal(step: Step, reason: string): void {
  tellGoal(step, { type: 'paused', reason });
}

export function resumeGoal(step: Step, pins?: Goal['pins']): void {
  checkOwned(step.session);
  tellGoal(step, { type: 'resumed', pins });
  makeWay(step);
}

export function clearGoal(step: Step): void {
  const goal = presentGoal(step.session);
  const cleared: Goal = { ...goal, state: 'cleared', reason: 'You cleared it.', endedAt: step.around.now };
  step.archivedGoals.push(isFinished(goal) ? goal : cleared);
  step.update({ goal: null, activity: step.session.turn ? step.session.activity : 'Goal cleared' });
  step.notice('info', 'Goal cleared.');
}

export function unfinishedGoal(record: SessionRecord): Goal {
  const goal = presentGoal(record.session);
  if (!isFinished(goal)) return goal;
  throw new Problem(
    'conflict',
    `The goal has ended as ${goal.state}. Set another that follows it: ${goal.id}.`,
  );
}

function makeWay(step: Step): void {
  const { link } = step.session;
  step.update({ failure: null, link: link === 'stopped' ? 'closed' : link });
}

/** Whether nothing of the agent's or the person's is under way or waiting, so that the goal may take its next step. */
export function isGoalsMove({ session, outbox }: SessionRecord): boolean {
  const { goal, turn, workingSubagents, compactQueued, failure, worktree } = session;
  const isAtRest = !turn && workingSubagents === 0 && !compactQueued && !failure;
  return goal?.state === 'active' && isAtRest && outbox.length === 0 && worktree?.setup !== 'due';
}

export function goalWantsTurn(record: SessionRecord): boolean {
  return isGoalsMove(record) && record.session.goal?.phase.type === 'due';
}

/** It is written only as it goes out, so the person's messages never wait behind it. */
export function goalMessage(step: Step): Message | undefined {
  const { id: session, goal } = step.session;
  if (!goal || !goalWantsTurn(step.record)) return undefined;
  return {
    id: step.around.newId(),
    session,
    text: continuationOf(goal),
    from: 'goal',
    mode: 'follow-up',
    delivery: 'queued',
    note: null,
    position: 1,
    createdAt: step.around.now,
  };
}

/** The message as the agent gets it. A command of the agent's own must keep its first word. */
export function withGoalStated(step: Step, message: Message): Message {
  const { goal } = step.session;
  if (!goal || !isPursued(goal) || goal.briefed || message.review || message.text.startsWith('/'))
    return message;
  tellGoal(step, { type: 'briefed' });
  return message.from === 'goal' ? message : { ...message, text: restated(goal, message.text) };
}

/** The goal to whose budget the agent's own cap should be set. */
export function goalToCapFor({ session: { goal, capabilities } }: SessionRecord): string | undefined {
  return capabilities.spendCap && goal && !isFinished(goal) && goal.budget.usd !== null ? goal.id : undefined;
}

/** What people and other features do to a session's goal. The policy draws the consequences. */

import { AGENT_WORK, busyWith } from '../../../model/busy.ts';
import { type Goal, isFinished, presentGoal } from '../../../model/goal.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { Problem } from '../../../model/problem.ts';
import { checkContinued } from '../../step/elsewhere.ts';
import type { Step } from '../../step/step.ts';
import { decideGoal, type GoalEvent } from './decide.ts';

export function tellGoal(step: Step, event: GoalEvent): void {
  const { goal } = step.session;
  if (goal) step.update({ goal: decideGoal(goal, event, step.around.now) });
}

export function setGoal(step: Step, goal: Goal): void {
  checkContinued(step.session);
  if (step.session.goal) step.archivedGoals.push(step.session.goal);
  step.update({ goal });
  makeWay(step);
}

export function pauseGoal(step: Step, reason: string): void {
  tellGoal(step, { type: 'paused', reason });
}

export function resumeGoal(step: Step, pins?: Goal['pins']): void {
  checkContinued(step.session);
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
  const other = goal.state === 'exhausted' ? ' Or let it go on with `reeve goal extend`.' : '';
  throw new Problem(
    'conflict',
    `The goal has ended as ${goal.state}. Set another that follows it: ${goal.id}.${other}`,
  );
}

function makeWay(step: Step): void {
  const { link } = step.session;
  step.update({ failure: null, link: link === 'stopped' ? 'closed' : link });
}

/** Whether nothing of the agent's or the person's is under way or waiting, so that the goal may take its next step. */
export function isGoalsMove(record: SessionRecord): boolean {
  const { goal, failure } = record.session;
  const isAtRest =
    !busyWith(record, ...AGENT_WORK, 'checkpoint', 'queued-compaction', 'set-up', 'rewind', 'children') &&
    !failure;
  return goal?.state === 'active' && isAtRest && record.outbox.length === 0;
}

export function mayChangeFiles({ session }: Pick<SessionRecord, 'session'>): boolean {
  return busyWith({ session }, ...AGENT_WORK, 'person-command', 'rewind') !== undefined;
}

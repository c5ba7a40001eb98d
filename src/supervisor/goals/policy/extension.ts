/** More budget for a goal. One that is exhausted goes on from where it stood. */
import { type Budget, budgetUsed, type Goal, isFinished } from '../../../model/goal.ts';
import { Problem, refuse } from '../../../model/problem.ts';
import { releaseHeld } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';
import { phaseOnResuming } from './decide.ts';
import { resumeGoal } from './reducers.ts';

const FLAGS = {
  usd: 'budget-usd',
  tokens: 'budget-tokens',
  ms: 'for',
  turns: 'budget-turns',
  failures: 'budget-failures',
} satisfies Record<keyof Budget, string>;

/** `more` adds to what is left. If it names nothing, the goal has as much left of each as it began with. */
export function extended(goal: Goal, more: Partial<Budget>, now: number): Goal {
  if (isFinished(goal) && goal.state !== 'exhausted')
    throw new Problem(
      'conflict',
      `The goal has ended as ${goal.state}. Set another that follows it: ${goal.id}.`,
    );
  const firstBudget = goal.firstBudget ?? goal.budget;
  const used = budgetUsed(goal, now);
  const isAfresh = Object.values(more).every((amount) => amount === undefined || amount === null);

  function raised(name: keyof Budget, budget: number): number {
    const spent = used[name] ?? 0;
    const added = more[name];
    if (isAfresh) return Math.max(budget, spent + (firstBudget[name] ?? budget));
    if (added) return Math.max(budget, spent) + added;
    if (spent >= budget && isFinished(goal))
      refuse(FLAGS[name], 'this budget is spent. Give more of it too, or name none to have all afresh.');
    return budget;
  }

  const { usd, tokens, ms, turns, failures } = goal.budget;
  const budget = {
    usd: usd === null && !more.usd ? null : raised('usd', usd ?? 0),
    tokens: raised('tokens', tokens),
    // The time since its end was not its own.
    ms: raised('ms', ms) + now - (goal.endedAt ?? now),
    turns: raised('turns', turns),
    failures: raised('failures', failures),
  };
  if (!isFinished(goal)) return { ...goal, budget, firstBudget };
  const wasCut = goal.phase.type === 'turn' || goal.phase.type === 'waiting';
  const phase = wasCut ? ({ type: 'due' } as const) : phaseOnResuming(goal);
  return { ...goal, budget, firstBudget, phase, state: 'active', reason: null, endedAt: null };
}

/** `goal` is what `extended` has made of the session's. */
export function extendGoal(step: Step, goal: Goal): void {
  const { applied, goal: earlier } = step.session;
  step.update({ goal });
  step.notice('info', 'Goal extended.');
  // The agent is started anew for its next turn, as its own cap is that of the old budget.
  if (applied?.cappedFor) step.update({ applied: { ...applied, cappedFor: undefined } });
  if (earlier?.state !== 'exhausted') return;
  resumeGoal(step);
  releaseHeld(step);
}

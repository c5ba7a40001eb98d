/** A goal that goes along with a handoff: its checks, what is left of its budgets, and its grants. */
import type { Agent } from '../../agents/contract.ts';
import { checksOf, type Goal, hasStatements, isFinished } from '../../model/goal.ts';
import { type Grant, grantState } from '../../model/grant.ts';
import type { FullRecord } from '../../model/run.ts';
import type { LiveSession } from '../runtime/live-session.ts';

export function goalToCarry({ session: { goal } }: FullRecord): Goal | undefined {
  return goal && !isFinished(goal) ? goal : undefined;
}

/** Why this agent cannot work under the goal's terms. */
export function whyNotKept(goal: Goal, { name, capabilities, inSandbox }: Agent): string | null {
  if (goal.sandboxed && checksOf(goal).length > 0 && !inSandbox)
    return `The goal's checks run in a sandbox, and ${name} has none.`;
  if (goal.budget.usd !== null && !capabilities.cost)
    return `The goal has a budget in dollars, and ${name} reports no cost.`;
  if (hasStatements(goal) && goal.reviewer.agent === null && capabilities.enforcement === 'none')
    return `The goal's reviewer must be read-only, and Reeve cannot make ${name} so.`;
  return null;
}

/** The counts and the deadline stay. A changed pin is found again before any check runs. */
export function carried({ pausedByShutdown, ...goal }: Goal, id: string): Goal {
  return {
    ...goal,
    id,
    follows: goal.id,
    state: 'active',
    reason: null,
    pausedWithAll: false,
    phase: { type: 'due' },
    briefed: false,
    report: null,
    turnsWithoutProgress: 0,
  };
}

/** Those in force that came with its goal or its run, and that allow something. Denials go with any handoff. */
export function grantsToCarry({ record: { session, run }, services }: LiveSession): Grant[] {
  const now = services.clock.now();
  const isOfWork = ({ id, goal }: Grant) =>
    (goal !== undefined && goal === session.goal?.id) || run?.grants.some(({ grant }) => grant.id === id);
  return services.grants.all.filter(
    (grant) => !grant.deny && grantState(grant, now) === 'active' && isOfWork(grant),
  );
}

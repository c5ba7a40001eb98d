/** The limits of a task that can be checked before it has a session or a worktree. */
import { DEFAULT_BUDGET } from '../../model/goal.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import type { Task } from '../../model/run.ts';
import { DAY, HOUR } from '../../model/time-units.ts';
import { checkDraft } from '../goals/from-draft.ts';

const DEFAULT_LIMIT_MS = 8 * HOUR;

type Limited = Pick<Task, 'limitMs' | 'goal'>;

export function checkLimits(task: Limited): void {
  limitOf(task);
  try {
    if (task.goal) checkDraft(task.goal);
  } catch (error) {
    throw asFaultOfGoal(error);
  }
}

export function asFaultOfGoal(error: unknown): Problem {
  // A task file spells the fields with underscores.
  const cause = describeError(error).replace(/^[\w-]+:/, (field) => field.replaceAll('-', '_'));
  return new Problem(error instanceof Problem ? error.code : 'failed', `goal: ${cause}`);
}

export function limitOf({ limitMs, goal }: Limited): number {
  const longest = LIMITS.goalDays * DAY;
  if (limitMs === undefined)
    return (
      DEFAULT_LIMIT_MS + (goal ? Math.min(Math.max(goal.budget?.ms ?? DEFAULT_BUDGET.ms, 0), longest) : 0)
    );
  if (limitMs >= 1000 && limitMs <= longest) return limitMs;
  return refuse('timeout', `give a time from 1s to ${LIMITS.goalDays}d.`);
}

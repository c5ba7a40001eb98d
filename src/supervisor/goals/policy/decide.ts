/** What becomes of a goal when something happens. Pure: it reads no clock and touches nothing. */
import {
  budgetUsed,
  type CriterionResult,
  type Goal,
  hasStatements,
  isFinished,
  isPursued,
  type Report,
} from '../../../model/goal.ts';
import { addSpent, type Spent } from '../../../model/spending.ts';
import type { FailureCause } from '../../../model/turn.ts';

export const MOST_TURNS_WITHOUT_PROGRESS = 3;
const ALL_PASSED = 'All of its criteria passed.';
const NOTHING_CHANGED = 'No file has changed since it was set.';
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 10 * 60_000;
/** Trying again cannot help with these. */
const NOT_RETRIED: (FailureCause | undefined)[] = [
  'logged-out',
  'usage-limit',
  'spend-limit',
  'policy',
  'unknown-model',
  'watchdog',
];

/** Such a pause is not about this goal, and gives way to any that is. */
type PauseCause = 'all' | 'shutdown';

export type GoalEvent =
  | { type: 'prepared'; tree: string }
  | { type: 'turn-started' }
  /** `said` is what came with the word. */
  | { type: 'turn-completed'; report: Report | null; said: string }
  | { type: 'turn-failed'; cause: FailureCause | undefined }
  | { type: 'turn-interrupted' | 'turn-cut-by-shutdown' }
  /** The tree is digested before and after, so that what the checks write never passes for progress. */
  | { type: 'checked'; results: CriterionResult[]; treeBefore: string; treeAfter: string; content?: string }
  /** Of a verified goal. `content` is null where the files cannot be read. */
  | { type: 'compared'; content: string | null }
  | { type: 'stirred' }
  | { type: 'reviewed'; results: CriterionResult[] }
  | { type: 'spent'; growth: Spent }
  | { type: 'briefed' | 'compacted' }
  | { type: 'rewound'; reason: string }
  | { type: 'blocked'; reason: string; pin?: string }
  | { type: 'paused'; reason: string; by?: PauseCause }
  /** With `asItWas` nobody has looked into it, so what blocked it still does. */
  | { type: 'resumed'; pins?: Goal['pins']; asItWas?: boolean }
  /** `obstacle` is whatever in the session waits for the person right now. */
  | { type: 'looked'; obstacle: string | null };

export function decideGoal(goal: Goal, event: GoalEvent, now: number): Goal {
  if (isFinished(goal)) return afterItsEnd(goal, event);
  const next = react(goal, event, now);
  const exhaustion = isFinished(next) ? null : exhaustionOf(next, now);
  if (!exhaustion) return next;
  // Time runs out on a goal that has been waiting all night, and why it waited is what matters then.
  const standstill = goal.reason && next.reason ? ` It had stopped: ${next.reason}` : '';
  return finish(next, 'exhausted', exhaustion + standstill, now);
}

function react(goal: Goal, event: GoalEvent, now: number): Goal {
  const { phase } = goal;
  switch (event.type) {
    case 'prepared':
      return phase.type === 'setup' ? { ...goal, tree: event.tree, phase: { type: 'due' } } : goal;
    case 'turn-started':
      if (!isPursued(goal)) return goal;
      return {
        ...goal,
        state: 'active',
        reason: null,
        phase: { type: 'turn' },
        turns: goal.turns + 1,
        report: null,
      };
    case 'turn-completed':
      if (phase.type !== 'turn') return goal;
      if (event.report !== 'blocked') return { ...goal, report: event.report, phase: { type: 'checks' } };
      return block(
        { ...goal, report: 'blocked' },
        `The agent is blocked${event.said ? `: ${event.said}` : '.'}`,
      );
    case 'turn-failed':
      return phase.type === 'turn' ? afterFailure(goal, event.cause, now) : goal;
    case 'turn-interrupted':
      if (phase.type !== 'turn') return goal;
      return pause({ ...goal, phase: { type: 'due' } }, 'The turn was interrupted.');
    case 'turn-cut-by-shutdown':
      return phase.type === 'turn' ? { ...goal, phase: { type: 'due' } } : goal;
    case 'checked':
      return phase.type === 'checks' ? afterChecks(goal, event, now) : goal;
    case 'reviewed':
      return phase.type === 'review'
        ? conclude(withResults(goal, [...goal.results, ...event.results]), now)
        : goal;
    case 'spent':
      return afterSpending(goal, event.growth);
    case 'briefed':
    case 'compacted':
      return { ...goal, briefed: event.type === 'briefed' };
    case 'blocked':
      return block(goal, event.reason, event.pin);
    case 'rewound': {
      const next = phase.type === 'setup' ? phase : ({ type: 'due' } as const);
      return pause({ ...goal, phase: next, report: null, results: [] }, event.reason);
    }
    case 'paused':
      return event.by && !isPursued(goal) ? goal : pause(goal, event.reason, event.by);
    case 'resumed':
      return {
        ...withoutPauseCause(goal),
        state: 'active',
        reason: null,
        pins: event.pins ?? goal.pins,
        turnsWithoutProgress: event.asItWas ? goal.turnsWithoutProgress : 0,
        phase: phaseOnResuming(goal, event.asItWas),
      };
    case 'compared':
    case 'stirred':
      return goal;
    case 'looked':
      return isPursued(goal) ? look(goal, event.obstacle, now) : goal;
  }
}

export function phaseOnResuming({ phase, report, turns }: Goal, asItWas = false): Goal['phase'] {
  // The files may have changed since the checks passed.
  if (phase.type === 'review') return { type: 'checks' };
  if (phase.type !== 'blocked' || asItWas) return phase;
  if (turns === 0) return { type: 'setup' };
  // Where the checks or the reviewer could not do their work, they get another try before the agent does.
  return { type: report === 'blocked' ? 'due' : 'checks' };
}

function look(goal: Goal, obstacle: string | null, now: number): Goal {
  const phase =
    goal.phase.type === 'waiting' && now >= goal.phase.until ? { type: 'due' as const } : goal.phase;
  const reason = obstacle ?? (phase.type === 'blocked' ? phase.reason : null);
  return { ...goal, phase, state: reason ? 'needs-you' : 'active', reason };
}

function afterFailure(goal: Goal, cause: FailureCause | undefined, now: number): Goal {
  if (cause === 'usage-limit')
    return { ...goal, turnsAtLimit: (goal.turnsAtLimit ?? 0) + 1, phase: { type: 'due' } };
  const failures = goal.failures + 1;
  if (NOT_RETRIED.includes(cause)) return { ...goal, failures, phase: { type: 'due' } };
  const until = now + Math.min(FIRST_RETRY_MS * 4 ** goal.failures, LONGEST_RETRY_MS);
  return { ...goal, failures, phase: { type: 'waiting', until } };
}

function afterSpending(goal: Goal, growth: Spent): Goal {
  const next = { ...goal, spent: addSpent(goal.spent, growth) };
  if (goal.budget.usd === null || growth.costUsd !== null || !isPursued(goal)) return next;
  const cause = 'The agent reports no cost for this model, so the budget in dollars cannot be kept.';
  return pause(next, `${cause} Clear the goal, and set it with a budget in tokens.`);
}

function afterChecks(goal: Goal, event: Extract<GoalEvent, { type: 'checked' }>, now: number): Goal {
  const hasNewExitCode = event.results.some(({ criterion, exitCode }) =>
    goal.results.some((earlier) => earlier.criterion === criterion && earlier.exitCode !== exitCode),
  );
  const hasProgressed = hasNewExitCode || event.treeBefore !== goal.tree;
  const next: Goal = {
    ...withResults(goal, event.results),
    tree: event.treeAfter,
    ...(goal.untouched && { untouched: event.treeBefore === goal.tree }),
    ...(event.content && { passedOn: event.content }),
    turnsWithoutProgress: hasProgressed ? 0 : goal.turnsWithoutProgress + 1,
  };
  if (event.results.some(({ passed }) => !passed) || !seemsOver(next)) return goOn(next);
  return hasStatements(goal) ? { ...next, phase: { type: 'review' } } : conclude(next, now);
}

/**
 * Checks that have passed all along say little about the objective, so silence still means continue. It ends
 * a goal once a criterion has turned from failing to passing, or asks the reviewer once nothing changes.
 */
function seemsOver(goal: Goal): boolean {
  if (goal.report !== null) return goal.report === 'done';
  return goal.sawFailure || (hasStatements(goal) && goal.turnsWithoutProgress > 0);
}

function conclude(goal: Goal, now: number): Goal {
  if (goal.criteria.length === 0) {
    return finish(goal, 'reported-done', whyMet(goal), now);
  }
  const isMet = goal.criteria.every((_, index) =>
    goal.results.some(({ criterion, passed }) => criterion === index && passed),
  );
  return isMet ? finish(goal, 'verified', whyMet(goal), now) : goOn(goal);
}

function whyMet({ criteria, untouched }: Goal): string {
  const reason = criteria.length > 0 ? ALL_PASSED : 'The agent says that it is done. Nothing was checked.';
  return untouched ? `${reason} ${NOTHING_CHANGED}` : reason;
}

function goOn(goal: Goal): Goal {
  const due: Goal = { ...goal, phase: { type: 'due' } };
  if (goal.turnsWithoutProgress < MOST_TURNS_WITHOUT_PROGRESS) return due;
  const reason = `${MOST_TURNS_WITHOUT_PROGRESS} turns in a row changed no file and no check's result.`;
  const allPass = goal.results.length > 0 && goal.results.every(({ passed }) => passed);
  return pause(due, allPass ? `${reason} The checks pass, but the agent has not said done.` : reason);
}

function withResults(goal: Goal, results: CriterionResult[]): Goal {
  return { ...goal, results, sawFailure: goal.sawFailure || results.some(({ passed }) => !passed) };
}

function block(goal: Goal, reason: string, pin?: string): Goal {
  const blocked: Goal = { ...goal, phase: { type: 'blocked', reason, ...(pin && { pin }) } };
  return isPursued(goal) ? { ...blocked, state: 'needs-you', reason } : blocked;
}

function pause(goal: Goal, reason: string, by?: PauseCause): Goal {
  if (goal.state === 'paused' && !goal.pausedWithAll && !goal.pausedByShutdown) return goal;
  const cause = by === 'shutdown' ? { pausedByShutdown: true } : { pausedWithAll: by === 'all' };
  return { ...withoutPauseCause(goal), state: 'paused', reason, ...cause };
}

function afterItsEnd(goal: Goal, event: GoalEvent): Goal {
  if (event.type === 'rewound') return outdate(goal, event.reason);
  if (goal.state !== 'verified' || !goal.passedOn) return goal;
  if (event.type === 'stirred') return goal.comparisonDue ? goal : { ...goal, comparisonDue: true };
  if (event.type !== 'compared') return goal;
  const { comparisonDue, ...compared } = goal;
  if (event.content === null) return compared;
  if (event.content !== goal.passedOn)
    return outdate(compared, 'The files have changed since it was verified.');
  const { stale, ...fresh } = compared;
  return { ...fresh, reason: whyMet(goal) };
}

function outdate(goal: Goal, reason: string): Goal {
  if (goal.stale || (goal.state !== 'verified' && goal.state !== 'reported-done')) return goal;
  return { ...goal, stale: true, reason: `${reason} It may no longer be met: set it again to find out.` };
}

function withoutPauseCause({ pausedByShutdown, ...goal }: Goal): Goal {
  return { ...goal, pausedWithAll: false };
}

function finish(goal: Goal, state: Goal['state'], reason: string, now: number): Goal {
  return { ...withoutPauseCause(goal), state, reason, endedAt: now };
}

/** The last turn that the budget allows is still run to its end, and checked. */
function exhaustionOf(goal: Goal, now: number): string | null {
  const { budget, phase } = goal;
  const used = budgetUsed(goal, now);
  const wantsTurn = phase.type === 'due' || phase.type === 'waiting';
  if (budget.usd !== null && (used.usd ?? 0) >= budget.usd) return `Its budget of $${budget.usd} is spent.`;
  if (used.tokens >= budget.tokens)
    return `Its budget of ${budget.tokens.toLocaleString('en-US')} tokens is spent.`;
  if (used.ms >= budget.ms) return 'Its time is up.';
  if (used.failures >= budget.failures) return `Its budget of failed turns (${budget.failures}) is spent.`;
  if (wantsTurn && used.turns >= budget.turns) return `Its budget of turns (${budget.turns}) is spent.`;
  return null;
}

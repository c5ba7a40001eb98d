/** A goal in words, for the command line and the dashboard alike. */

import { describeFew, formatCost, formatSpan, formatTokens, plural } from './format.ts';
import { type Budget, budgetUsed, type CriterionResult, type Goal } from './goal.ts';
import type { Overview } from './overview.ts';

export interface BudgetLine {
  name: 'money' | 'tokens' | 'time' | 'turns' | 'failures';
  /** As in `1.2k of 50M`. */
  text: string;
  /** From 0 to 1. */
  share: number;
}

/** Past its first minute, time is given in whole minutes, so that an idle screen stays still. */
function formatTime(ms: number): string {
  const unit = ms < 60_000 ? 1000 : 60_000;
  return ms < 1000 ? '0s' : formatSpan(ms - (ms % unit));
}

const BUDGETS: [BudgetLine['name'], keyof Budget, (amount: number) => string][] = [
  ['money', 'usd', formatCost],
  ['tokens', 'tokens', formatTokens],
  ['time', 'ms', formatTime],
  ['turns', 'turns', String],
  ['failures', 'failures', String],
];

export function describeBudgets(goal: Goal, now: number): BudgetLine[] {
  const used = budgetUsed(goal, now);
  return BUDGETS.flatMap(([name, key, format]) => {
    const [amount, limit] = [used[key] ?? 0, goal.budget[key]];
    if (limit === null) return [];
    const mark = key === 'usd' && goal.spent.partialCost ? ' (partial)' : '';
    return [
      { name, text: `${format(amount)}${mark} of ${format(limit)}`, share: Math.min(1, amount / limit) },
    ];
  });
}

/** As in `turn 3 of 30 · 1 of 2 pass`. */
export function describeProgress({ turns, budget, criteria, results }: Goal): string {
  const passing = `${results.filter(({ passed }) => passed).length} of ${criteria.length} pass`;
  return [`turn ${turns} of ${budget.turns}`, ...(results.length > 0 ? [passing] : [])].join(' · ');
}

/** As in `verified`, or `verified (stale)`. */
export function describeState({ state, stale }: Goal): string {
  return stale ? `${state} (stale)` : state;
}

export function resultOf({ results }: Goal, criterion: number): CriterionResult | undefined {
  return results.find((result) => result.criterion === criterion);
}

/** `passed`, `failed, exit 1`, `not run yet`. */
export function describeResult(goal: Goal, criterion: number): string {
  const result = resultOf(goal, criterion);
  const isCheck = goal.criteria[criterion]?.type === 'check';
  if (!result) return isCheck ? 'not run yet' : 'not judged yet';
  if (result.passed) return 'passed';
  if (!isCheck) return 'failed';
  return result.exitCode === null ? 'ran out of time' : `failed, exit ${result.exitCode}`;
}

/** To follow a sentence. The end of a pause sets going only the goals that it had paused. */
export function describeGoalsAfterPause(overview: Overview | null): string {
  const sessions = overview?.records.map(({ session }) => session) ?? [];
  const going = sessions.filter(({ goal }) => goal?.state === 'active').length;
  const staying = sessions.filter(({ goal }) => goal?.state === 'paused' || goal?.state === 'needs-you');
  const names = describeFew(staying.map(({ name }) => name));
  return [
    going > 0 ? ` ${plural(going, 'goal')} ${going === 1 ? 'goes' : 'go'} on.` : '',
    staying.length === 1 ? ` The goal of ${names} still waits for you.` : '',
    staying.length > 1 ? ` The goals of ${names} still wait for you.` : '',
  ].join('');
}

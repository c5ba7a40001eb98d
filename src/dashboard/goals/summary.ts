/** How a goal stands, in the few words that a row or a pane has room for. */

import { formatClock } from '../../model/format.ts';
import { type Goal, type GoalState, isPursued, turnsUsed } from '../../model/goal.ts';
import { type BudgetLine, describeBudgets, describeProgress } from '../../model/goal-wording.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, type Style, span } from '../../terminal/styled.ts';
import { lineWidth, spread } from '../../terminal/wrap.ts';
import { theme } from '../widgets/theme.ts';

export const NEARLY_SPENT = 0.8;

const STATES: Record<GoalState, [words: string, style: Style]> = {
  active: ['active', theme.working],
  paused: ['paused', theme.attention],
  'needs-you': ['needs you', theme.attention],
  'reported-done': ['reported done', theme.attention],
  verified: ['verified', theme.good],
  exhausted: ['exhausted', theme.bad],
  cleared: ['cleared', theme.quiet],
};

export function stateSpan({ state, stale }: Goal, before = ''): Span {
  const [words, style] = STATES[state];
  return stale ? span(`${before}${words} (stale)`, theme.attention) : span(before + words, style);
}

/** It needs the person, although it has no request in the inbox. */
export function isBlocked({ session, requests }: SessionRecord): boolean {
  return session.state === 'needs-you' && requests.length === 0;
}

export function canResume({ state, phase }: Goal): boolean {
  return state === 'paused' || (state === 'needs-you' && phase.type === 'blocked');
}

/** What Reeve itself is doing for an active goal, between the agent's turns. */
export function betweenTurns({ state, phase }: Goal, now: number): string | null {
  if (state !== 'active') return null;
  if (phase.type === 'checks') return "Running the goal's checks";
  if (phase.type === 'review') return "A reviewer judges the goal's statements";
  return phase.type === 'waiting'
    ? `The turn failed. The goal goes on at ${formatClock(phase.until, now)}`
    : null;
}

/** For a row that has no line to spare. */
export function goalFlag(goal: Goal): Span {
  return isPursued(goal)
    ? span(`goal ${turnsUsed(goal)}/${goal.budget.turns}`, theme.quiet)
    : stateSpan(goal, 'goal ');
}

/** The budget that is nearest to its end, other than the turns, which the progress gives. */
function tightestBudget(goal: Goal, now: number): BudgetLine | undefined {
  return describeBudgets(goal, now)
    .filter(({ name }) => name !== 'turns')
    .toSorted((a, b) => b.share - a.share)[0];
}

function budgetSpan(text: string, share: number): Span {
  return span(` · ${text}`, share >= NEARLY_SPENT ? theme.attention : theme.quiet);
}

/** Progress, results and budget, in the fullest wording that fits. */
export function goalRow(goal: Goal, now: number, width: number): Line {
  const { results, criteria } = goal;
  const passing = results.filter(({ passed }) => passed).length;
  const checks = span(results.length > 0 ? ` · ${passing}/${criteria.length} pass` : '', theme.quiet);
  const { name = '', share = 0 } = tightestBudget(goal, now) ?? {};
  const percent = `${Math.floor(share * 100)}%`;
  const least = [goalFlag(goal), checks];
  const wordings = [
    [...least, budgetSpan(`${percent} of ${name}`, share)],
    [...least, budgetSpan(`${percent} used`, share)],
    [...least, budgetSpan(percent, share)],
  ];
  return (isPursued(goal) && wordings.find((line) => lineWidth(line) <= width)) || least;
}

/** At most two rows for the message pane. `key` opens the goal. */
export function goalPaneLines(
  goal: Goal,
  now: number,
  { width, height, key }: { width: number; height: number; key: string },
): Line[] {
  const open = key ? [span(key, theme.person), span(' goal', theme.quiet)] : [];
  if (height < 2)
    return [spread(goalRow(goal, now, width - lineWidth(open) - 1), open, width)].slice(0, height);
  const figures: Span[] = [span(describeProgress(goal), theme.quiet)];
  const budgets = describeBudgets(goal, now)
    .filter(({ name, share }) => name !== 'turns' && (name !== 'failures' || share > 0))
    .toSorted((a, b) => Number(b.share >= NEARLY_SPENT) - Number(a.share >= NEARLY_SPENT));
  for (const { name, text, share } of budgets) {
    const figure = budgetSpan(name === 'tokens' || name === 'failures' ? `${text} ${name}` : text, share);
    if (lineWidth([...figures, figure]) <= width) figures.push(figure);
  }
  return [spread([stateSpan(goal, 'Goal '), span(`: ${cleanLine(goal.objective)}`)], open, width), figures];
}

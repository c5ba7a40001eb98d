import { addSpent, growthOf, NOTHING_SPENT, type Spent, spentBy } from '../../model/spending.ts';
import type { Step } from './step.ts';

/** What comes after a turn's end, as from a sub-agent that outlasts it, still counts for that turn. */
export function spend(step: Step, counter: string, total: Spent): void {
  const growth = growthOf(step.around.counter(counter), total);
  if (growth.tokens.input === 0 && growth.tokens.output === 0 && !growth.costUsd) return;
  const { turn, turnSpent } = step.session;
  const startedAt = turn?.startedAt ?? turnSpent?.startedAt ?? step.around.now;
  const turnSoFar = turnSpent?.startedAt === startedAt ? turnSpent : NOTHING_SPENT;
  step.update({
    ...addSpent(spentBy(step.session), growth),
    turnSpent: { ...addSpent(turnSoFar, growth), startedAt },
  });
  step.tell({ type: 'spending-grew', growth });
  step.spendings.push({ counter, total, growth });
}

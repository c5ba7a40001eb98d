/** A goal as a person gives it: under `[goal]` in a task file, or as the flags of the same names. */
import type { z } from 'zod';
import type { GoalDraft } from '../model/goal.ts';
import { Amount, Duration, Switch, Text, Texts, table } from './fields.ts';

const BUDGET_FIELDS = {
  budget_usd: Amount.optional(),
  budget_tokens: Amount.optional(),
  budget_turns: Amount.optional(),
  budget_failures: Amount.optional(),
  for: Duration.optional(),
};

const BudgetFields = table(BUDGET_FIELDS);
export const BudgetTable = BudgetFields.transform(budgetIn);

function budgetIn(given: z.infer<typeof BudgetFields>): GoalDraft['budget'] {
  const { budget_usd: usd, budget_tokens: tokens, budget_turns: turns, budget_failures: failures } = given;
  return { usd, tokens, turns, failures, ms: given.for };
}

/** All of a goal but its objective. */
export const GoalTerms = table({
  check: Texts.optional(),
  statement: Texts.optional(),
  ...BUDGET_FIELDS,
  check_timeout: Duration.optional(),
  pin: Texts.optional(),
  no_sandbox: Switch.optional(),
  reviewer: Text.optional(),
  reviewer_network: Switch.optional(),
});

export const GoalKeys = table({ objective: Text, ...GoalTerms.shape });
export const GoalTable = GoalKeys.transform(goalDraftOf);

export function goalDraftOf({ check = [], statement = [], ...goal }: z.infer<typeof GoalKeys>): GoalDraft {
  return {
    objective: goal.objective,
    criteria: [
      ...check.map((text) => ({ type: 'check', text }) as const),
      ...statement.map((text) => ({ type: 'statement', text }) as const),
    ],
    budget: budgetIn(goal),
    checkLimitMs: goal.check_timeout,
    pins: goal.pin,
    unsandboxed: goal.no_sandbox,
    reviewer: goal.reviewer,
    reviewerNetwork: goal.reviewer_network,
  };
}

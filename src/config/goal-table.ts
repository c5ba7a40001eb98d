/** A goal as a person gives it: under `[goal]` in a task file, or as the flags of the same names. */
import type { GoalDraft } from '../model/goal.ts';
import { Amount, Duration, Switch, Text, Texts, table } from './fields.ts';

export const GoalTable = table({
  objective: Text,
  check: Texts.default([]),
  statement: Texts.default([]),
  budget_usd: Amount.optional(),
  budget_tokens: Amount.optional(),
  budget_turns: Amount.optional(),
  budget_failures: Amount.optional(),
  for: Duration.optional(),
  check_timeout: Duration.optional(),
  pin: Texts.optional(),
  no_sandbox: Switch.optional(),
  reviewer: Text.optional(),
  reviewer_network: Switch.optional(),
}).transform(
  (goal): GoalDraft => ({
    objective: goal.objective,
    criteria: [
      ...goal.check.map((text) => ({ type: 'check', text }) as const),
      ...goal.statement.map((text) => ({ type: 'statement', text }) as const),
    ],
    budget: {
      usd: goal.budget_usd,
      tokens: goal.budget_tokens,
      turns: goal.budget_turns,
      failures: goal.budget_failures,
      ms: goal.for,
    },
    checkLimitMs: goal.check_timeout,
    pins: goal.pin,
    unsandboxed: goal.no_sandbox,
    reviewer: goal.reviewer,
    reviewerNetwork: goal.reviewer_network,
  }),
);

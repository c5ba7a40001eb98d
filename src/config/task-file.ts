/** A task for `reeve run`, in TOML or JSON, and the schema of its answer. */
import { z } from 'zod';
import type { GoalDraft } from '../model/goal.ts';
import { describeError } from '../model/problem.ts';
import { JsonSchema, MOST_TASK_TURNS, RunId } from '../model/run.ts';
import { Access, Approvals } from '../model/session.ts';
import { parseAmount } from './amount.ts';
import { parseDuration } from './duration.ts';
import { checkPrivate, GrantEntry } from './grant-file.ts';
import { choice, faultAt, parseJson, parseTomlOrJson, readUserFile, Switch, table } from './user-file.ts';

const Text = z
  .string({
    error: ({ input }) => (input === undefined ? 'this is missing.' : 'this must be text, in quotes.'),
  })
  .regex(/\S/, 'this is empty.');
const Texts = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(Text, 'this must be a text, or a list of texts as in ["a", "b"].'),
);

function readWith(parse: (text: string) => number, error: string) {
  return z.union([z.string(), z.number()], error).transform((value, context) => {
    try {
      return parse(String(value));
    } catch (fault) {
      context.addIssue(describeError(fault));
      return z.NEVER;
    }
  });
}
const Duration = readWith(parseDuration, 'this must be a duration, as in "30m".');
const Amount = readWith(parseAmount, 'this must be a number.');

/** The same names as the flags of `reeve goal set`. */
const GoalTable = table({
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

export const TaskFile = table({
  id: RunId.optional(),
  name: Text.optional(),
  agent: Text.optional(),
  cwd: Text.optional(),
  worktree: Switch.optional(),
  model: Text.optional(),
  effort: Text.optional(),
  access: choice(Access.options).optional(),
  approvals: choice(Approvals.options).optional(),
  network: Switch.optional(),
  add_dir: Texts.optional(),
  timeout: Duration.optional(),
  schema: Text.optional(),
  turns: z
    .array(
      table({ prompt: Text, mode: choice(['plan', 'execute']).optional() }),
      'this must be a list of turns, each under [[turns]].',
    )
    .max(MOST_TASK_TURNS, `a task has at most ${MOST_TASK_TURNS} turns. Split it.`)
    .default([]),
  goal: GoalTable.optional(),
  grants: z
    .array(GrantEntry, 'this must be a list of grants, each under [[grants]].')
    .max(50, 'a task has at most 50 grants. Cover more with a prefix or a glob.')
    .default([]),
});
export type TaskFile = z.infer<typeof TaskFile>;

export function readTaskFile(path: string): TaskFile {
  const file = readUserFile(path);
  const task = parseTomlOrJson(file, TaskFile);
  if (task.turns.length === 0 && !task.goal)
    throw faultAt(file, ['turns'], 'there is nothing to do. Add [[turns]] with a prompt, or a [goal].');
  if (task.grants.length > 0) checkPrivate(path);
  return task;
}

export function readSchemaFile(path: string): JsonSchema {
  const error = 'a schema is a JSON object, as in {"type": "string"}.';
  return parseJson(readUserFile(path), z.record(z.string(), JsonSchema.valueType, error));
}

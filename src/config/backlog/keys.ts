/** The keys of a backlog file, and what a task's short forms stand for. */
import { z } from 'zod';
import { BacklogId, TaskDraft, TOO_MANY_TASKS } from '../../model/backlog.ts';
import { LIMITS } from '../../model/limits.ts';
import { Amount, choice, oneOrMore, Switch, Text, table } from '../fields.ts';
import { GoalKeys, GoalTerms, goalDraftOf } from '../goal-table.ts';
import { TASK_KEYS, type TaskFile } from '../task-file.ts';

const COUNT = 'this must be a whole number from 1 up, without quotes.';
const ROUNDS = `this must be a whole number from 1 to ${LIMITS.reviewRounds}.`;
const Budget = Amount.refine((amount) => amount > 0, 'this must be more than 0.');
const Id = z.preprocess((id) => (typeof id === 'number' ? String(id) : id), BacklogId);

/** An agent's name alone has its findings mended, as nobody is there to read them. `false` overrides a default. */
const Review = z.preprocess(
  (value) => (typeof value === 'string' ? { agent: value } : value === false ? null : value),
  table({
    agent: Text,
    fix: Switch.default(true),
    rounds: z.int(ROUNDS).min(1, ROUNDS).max(LIMITS.reviewRounds, ROUNDS).optional(),
  }).nullable(),
);

const { id, name, turns, goal, ...SHARED_KEYS } = TASK_KEYS;

const Defaults = table({
  ...SHARED_KEYS,
  ...GoalTerms.shape,
  land: choice(TaskDraft.shape.land.options).optional(),
  squash: Switch.optional(),
  review: Review.optional(),
});
export type Defaults = z.infer<typeof Defaults>;

export const TaskKeys = table({
  id: Id.optional(),
  after: oneOrMore(z.array(Id, 'this must be an id, or a list of ids as in ["a", "b"].')).optional(),
  prompt: Text.optional(),
  name,
  turns,
  goal: GoalKeys.optional(),
  ...Defaults.shape,
});
export type TaskKeys = z.infer<typeof TaskKeys>;

export const BacklogKeys = table({
  id: Id.optional(),
  cwd: Text.optional(),
  parallel: z.int(COUNT).min(1, COUNT).optional(),
  budget_tokens: Budget.optional(),
  budget_usd: Budget.optional(),
  defaults: Defaults.optional(),
  // Counted before any is read.
  tasks: z
    .array(z.unknown(), 'this must be a list of tasks, each under [[tasks]].')
    .max(LIMITS.backlogTasks, TOO_MANY_TASKS)
    .pipe(z.array(TaskKeys))
    .default([]),
});
export type BacklogKeys = z.infer<typeof BacklogKeys>;

export function goalTermsIn(keys: TaskKeys): string[] {
  const isSet = (value: unknown) => value !== undefined && !(Array.isArray(value) && value.length === 0);
  return Object.entries(keys).flatMap(([key, value]) => (key in GoalTerms.shape && isSet(value) ? key : []));
}

/** The task in the long form of a task file. Its checks hold for its landing too, as it may have no goal. */
export function longForm(keys: TaskKeys): { file: TaskFile; draft: Omit<TaskDraft, 'run'> } {
  const { id, after = [], prompt, goal: own, land = 'none', squash, review, check: checks } = keys;
  const isObjective = prompt !== undefined && !own && goalTermsIn(keys).length > 0;
  const goal = isObjective ? { objective: prompt } : own;
  return {
    file: {
      ...keys,
      turns: prompt === undefined || isObjective ? keys.turns : [{ prompt }],
      goal: goal && goalDraftOf({ ...keys, ...goal }),
    },
    draft: { id, after: [...new Set(after)], land, checks, squash, review: review ?? undefined },
  };
}

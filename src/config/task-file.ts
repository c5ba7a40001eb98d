/** A task for `reeve run`, in TOML or JSON, and the schema of its answer. */

import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { JsonSchema, MOST_TASK_TURNS, RunId } from '../model/run.ts';
import { Access, Approvals } from '../model/session.ts';
import { Base } from '../model/work.ts';
import { OwnBrowser } from './browser-table.ts';
import { choice, Duration, Switch, Text, Texts, table } from './fields.ts';
import { GoalTable } from './goal-table.ts';
import { checkPrivate, GrantList } from './grant-file.ts';
import type { UserFile } from './syntax.ts';
import { faultAt, parseJson, parseTomlOrJson, readUserFile } from './user-file.ts';

const CHILDREN = `this must be a whole number from 0 to ${LIMITS.children}, as in 3.`;

export const TASK_KEYS = {
  id: RunId.optional(),
  name: Text.optional(),
  agent: Text.optional(),
  cwd: Text.optional(),
  worktree: Switch.optional(),
  base: Base.optional(),
  model: Text.optional(),
  effort: Text.optional(),
  access: choice(Access.options).optional(),
  approvals: choice(Approvals.options).optional(),
  sandbox: Switch.optional(),
  network: Switch.optional(),
  delegate: z.int(CHILDREN).min(0, CHILDREN).max(LIMITS.children, CHILDREN).optional(),
  browser: OwnBrowser.optional(),
  pin_settings: Switch.optional(),
  add_dir: Texts.optional(),
  timeout: Duration.optional(),
  schema: Text.optional(),
  turns: z
    .array(
      table({ prompt: Text, mode: choice(['plan', 'execute']).optional(), effort: Text.optional() }),
      'this must be a list of turns, each under [[turns]].',
    )
    .max(MOST_TASK_TURNS, `a task has at most ${MOST_TASK_TURNS} turns. Split it.`)
    .optional(),
  goal: GoalTable.optional(),
  grants: GrantList.max(50, 'a task has at most 50 grants. Cover more with a prefix or a glob.').optional(),
};

export const TaskFile = table(TASK_KEYS);
export type TaskFile = z.infer<typeof TaskFile>;

export function readTaskFile(path: string): TaskFile {
  const file = readUserFile(path);
  const task = parseTomlOrJson(file, TaskFile);
  if (!task.turns?.length && !task.goal)
    throw faultAt(file, ['turns'], 'there is nothing to do. Add [[turns]] with a prompt, or a [goal].');
  if (task.grants?.length) checkPrivate(path);
  return task;
}

export function parseSchemaFile(file: UserFile): JsonSchema {
  const error = 'a schema is a JSON object, as in {"type": "string"}.';
  return parseJson(file, z.record(z.string(), JsonSchema.valueType, error));
}

/** Work that waits for its turn. A task is a run with dependencies, and a way to land. */
import { z } from 'zod';
import { TaskState } from './backlog-news.ts';
import { LandWishes } from './landing.ts';
import { LIMITS } from './limits.ts';
import { Id, Time } from './marks.ts';
import { ReviewWishes } from './review-rounds.ts';
import { Task } from './run.ts';
import { Spent } from './spending.ts';

/** Takes what is added without naming a backlog. */
export const DEFAULT_BACKLOG = 'default';

export const TOO_MANY_TASKS = `a backlog holds at most ${LIMITS.backlogTasks} tasks. Give the others a backlog with another id.`;

/** Of a backlog, or of a task in one. Where two backlogs have a task of one id, it is named as `night/cart`. */
export const BacklogId = z
  .string('this must be text, in quotes.')
  .regex(/^\w[\w.-]{0,39}$/, 'An id is 1 to 40 letters, digits and . _ -, as in fix-cart.');

export const BacklogTerms = z.object({
  id: BacklogId,
  /** How many of its tasks may work at once. */
  parallel: z.int().min(1).optional(),
  /** For all of its tasks together. */
  budget: z.object({ tokens: z.number().optional(), usd: z.number().optional() }).optional(),
});
export type BacklogTerms = z.infer<typeof BacklogTerms>;

export const TaskDraft = z.object({
  /** Without one, it is made from the prompt. */
  id: BacklogId.optional(),
  after: z.array(z.string()),
  /** What it leaves unsaid is settled for unattended work: a worktree, a sandbox if possible, `granted`. */
  run: Task.omit({ id: true, wait: true }),
  land: z.enum(['merge', 'pr', 'none']),
  /** For the landing, besides its goal's and the repository's. */
  checks: LandWishes.shape.checks,
  squash: z.boolean().optional(),
  /** It lands only if this passes. */
  review: ReviewWishes.optional(),
});
export type TaskDraft = z.infer<typeof TaskDraft>;

export { TaskState };

export const TaskKey = z.object({ backlog: z.string(), id: z.string() });
export type TaskKey = z.infer<typeof TaskKey>;

/** A task as clients get it: without its prompts, which can be long. */
export const TaskStatus = TaskKey.extend({
  /** The first line of what it asks. Not yet cleaned. */
  title: z.string(),
  agent: z.string().nullable(),
  state: TaskState,
  session: Id.nullable(),
  after: z.array(z.string()),
  land: TaskDraft.shape.land,
  /** What it waits for, or why it is not done, with the next step. Not yet cleaned. */
  reason: z.string().nullable(),
  /** With which it landed. */
  commit: z.string().nullable(),
  spent: Spent,
  startedAt: Time.nullable(),
  endedAt: Time.nullable(),
});
export type TaskStatus = z.infer<typeof TaskStatus>;

export const BacklogStatus = BacklogTerms.extend({
  /** The session whose children these are. */
  parent: Id.optional(),
  spent: Spent,
  /** In the order in which they start, as far as their dependencies allow. */
  tasks: z.array(TaskStatus),
});
export type BacklogStatus = z.infer<typeof BacklogStatus>;

export function hasEnded({ state }: Pick<TaskStatus, 'state'>): boolean {
  return state === 'done' || state === 'failed' || state === 'skipped' || state === 'cancelled';
}

/** What the supervisor stores of a backlog. How a task stands follows from this and from its session. */
import { z } from 'zod';
import { BacklogTerms, TaskDraft, TaskKey } from './backlog.ts';
import { Spent } from './spending.ts';

/** The variables of a client that loaded tasks. As for a session, only those in `stored` have their values here. */
export const Loader = z.object({
  stored: z.record(z.string(), z.string()),
  fingerprints: z.record(z.string(), z.string()),
});
export type Loader = z.infer<typeof Loader>;

export const BacklogRecord = BacklogTerms.extend({
  /** Part of its runs' ids, which outlast it. */
  token: z.string(),
  parent: z.string().optional(),
  loaders: z.record(z.string(), Loader),
  /** The person has stopped the supervisor, so nothing starts until they say so. */
  isStopped: z.boolean().optional(),
  /** The last alert about its end. */
  announced: z.object({ at: z.number(), digest: z.string() }).optional(),
});
export type BacklogRecord = z.infer<typeof BacklogRecord>;

export const TaskEnding = z.object({
  state: z.enum(['done', 'failed', 'skipped', 'cancelled']),
  reason: z.string().nullable(),
  /** What it landed or pushed. */
  commit: z.string().nullable(),
  at: z.number(),
});
export type TaskEnding = z.infer<typeof TaskEnding>;

export const TaskRecord = TaskKey.extend({
  position: z.number(),
  draft: TaskDraft,
  /** Its key in the backlog's `loaders`. */
  loader: z.string(),
  /** How often it has been begun afresh, each time as another run. */
  restarts: z.number(),
  /** What the supervisor is doing or has done for it. After a crash, `starting` and `stopping` are done again. */
  phase: z.enum(['waiting', 'starting', 'started', 'stopping']),
  session: z.string().nullable(),
  startedAt: z.number().nullable(),
  /** Why it has not landed. That holds until its session has had another turn than `turn`. */
  setback: z.object({ turn: z.string().nullable(), reason: z.string() }).nullable(),
  ending: TaskEnding.nullable(),
  /** Its session has been told of the ending. */
  isTold: z.boolean(),
  /** By its session, as last recorded, and by those that it had before. */
  spent: Spent,
  spentEarlier: Spent,
});
export type TaskRecord = z.infer<typeof TaskRecord>;

export function keyOf({ backlog, id }: TaskKey): string {
  return `${backlog}/${id}`;
}

export function runIdOf({ token }: BacklogRecord, task: TaskRecord): string {
  return `${keyOf(task)}@${token}${task.restarts > 0 ? `.${task.restarts}` : ''}`;
}

export function promptOf({ run }: TaskDraft): string {
  return run.turns[0]?.prompt ?? run.goal?.objective ?? '';
}

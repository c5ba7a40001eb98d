import { z } from 'zod';
import { Id, Time } from './marks.ts';

export const TaskState = z.enum([
  'waiting',
  'working',
  'needs-you',
  'landing',
  'done',
  'failed',
  'skipped',
  'cancelled',
]);
export type TaskState = z.infer<typeof TaskState>;

/** What the overview has of the backlogs. `backlog/list` has their tasks. */
export const BacklogNews = z.object({
  /** Differs whenever `backlog/list` has something new to say. */
  revision: z.number(),
  /** The person's tasks in each state, of the backlogs that have not ended. Children are left out. */
  counts: z.partialRecord(TaskState, z.number()),
  /** The latest alert about the end of a backlog. `session` is the one to look at first. */
  lastEnd: z
    .object({
      backlog: z.string(),
      at: Time,
      event: z.enum(['needs-you', 'failed', 'finished']),
      text: z.string(),
      session: Id.nullable(),
    })
    .optional(),
});
export type BacklogNews = z.infer<typeof BacklogNews>;

/** Of several machines. */
export function mergeBacklogNews(all: BacklogNews[]): BacklogNews | undefined {
  if (all.length === 0) return undefined;
  const sum = (part: (news: BacklogNews) => number | undefined) =>
    all.reduce((total, news) => total + (part(news) ?? 0), 0);
  const counts = TaskState.options.map((state) => [state, sum(({ counts }) => counts[state])]);
  const [lastEnd] = all.flatMap((news) => news.lastEnd ?? []).sort((a, b) => b.at - a.at);
  return {
    revision: sum(({ revision }) => revision),
    counts: Object.fromEntries(counts.filter(([, count]) => count)),
    lastEnd,
  };
}

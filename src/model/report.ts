/** What came of a stretch of time, on one page. No text in it has been cleaned. */
import { z } from 'zod';
import { Landed } from './landing.ts';
import { Id, Name, Time } from './marks.ts';
import { repoOf } from './repository.ts';
import { ReviewRounds } from './review-rounds.ts';
import type { Session } from './session.ts';
import { addSpent, NOTHING_SPENT, Spent } from './spending.ts';
import { DAY } from './time-units.ts';

/** How far back a report reaches. What only it reads is deleted after that. */
export const REPORT_REACH_MS = 366 * DAY;

const OfSession = z.object({ session: Id, name: Name });
/** As in `night/cart`. */
const TaskName = z.string().nullable();

export const PastLanding = Landed.extend(OfSession.shape).extend({
  task: TaskName,
  repo: z.string(),
  /** Where the target stood before, if that is known. */
  from: z.string().optional(),
});
export type PastLanding = z.infer<typeof PastLanding>;

export function pastLanding(session: Session, landed: Landed, from?: string): PastLanding {
  const { id, name, task } = session;
  return {
    ...landed,
    session: id,
    name,
    task: task ? `${task.backlog}/${task.id}` : null,
    repo: repoOf(session),
    from,
  };
}

export const NotLanded = z.object({
  /** Null for a task that never started. */
  session: Id.nullable(),
  /** The task's, or else the session's. */
  name: Name,
  task: TaskName,
  /** `done` is work that went well, and that nobody has asked to land. */
  state: z.enum(['needs-you', 'failed', 'skipped', 'cancelled', 'done', 'working', 'waiting']),
  reason: z.string(),
});
export type NotLanded = z.infer<typeof NotLanded>;

export const Report = z.object({
  since: Time,
  until: Time,
  /** Oldest first. `commits` is empty where git no longer has them. */
  landed: z.array(
    PastLanding.omit({ from: true }).extend({
      commits: z.array(z.object({ commit: z.string(), subject: z.string() })),
    }),
  ),
  notLanded: z.array(NotLanded),
  /** The same request of one session stands once. `by` is as in the ledger. */
  denied: z.array(OfSession.extend({ summary: z.string(), by: z.string(), count: z.number() })),
  /** Each session's latest. With `isStale`, it has worked since. */
  reviews: z.array(OfSession.extend({ rounds: ReviewRounds, isStale: z.boolean() })),
  spent: Spent,
  /** The machines that gave no report, so that this one leaves them out. */
  missing: z.array(z.object({ host: z.string(), reason: z.string() })).optional(),
});
export type Report = z.infer<typeof Report>;

/** Of several machines. */
export function joinReports(reports: Report[]): Report {
  return {
    since: Math.min(...reports.map(({ since }) => since)),
    until: Math.max(...reports.map(({ until }) => until)),
    landed: reports.flatMap(({ landed }) => landed).sort((a, b) => a.at - b.at),
    notLanded: reports.flatMap(({ notLanded }) => notLanded),
    denied: reports.flatMap(({ denied }) => denied),
    reviews: reports.flatMap(({ reviews }) => reviews),
    spent: reports.map(({ spent }) => spent).reduce(addSpent, NOTHING_SPENT),
  };
}

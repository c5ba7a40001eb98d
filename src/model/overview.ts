/**
 * Everything about all sessions except their transcripts. The supervisor and its clients
 * fold the same changes with the same functions, so they cannot drift apart.
 */
import { z } from 'zod';
import { RateLimit } from './agent.ts';
import { BacklogNews } from './backlog-news.ts';
import { BackgroundServer } from './elsewhere.ts';
import { Grant } from './grant.ts';
import { withoutFalseDone } from './last-words.ts';
import { Id } from './marks.ts';
import { Message, waitsForPerson } from './message.ts';
import { Request, WhyAsked } from './request.ts';
import { Session, type SessionState } from './session.ts';
import { DaySpent } from './spending.ts';

/** As a client takes it from a supervisor, which may be an older one. */
const PublishedSession = Session.extend({ activity: z.string().overwrite(withoutFalseDone) });

export const SessionRecord = z.object({
  session: PublishedSession,
  /** Messages not yet delivered, in the order in which they go out. */
  outbox: z.array(Message),
  /** Open requests, oldest first. */
  requests: z.array(Request),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

/** Records stand in the order of their creation. */
export const Overview = z.object({
  records: z.array(SessionRecord),
  /** How many more sessions there are, while a long list comes in pages. */
  unlisted: z.number().optional(),
  rateLimits: z.array(RateLimit),
  today: DaySpent.optional(),
  /** Also those that have ended, until a day past their expiry. */
  grants: z.array(Grant).optional(),
  paused: z.boolean().optional(),
  /** Once there has been a backlog. */
  backlog: BacklogNews.optional(),
  /** Those that are there, or that the person has made a choice about. */
  servers: z.array(BackgroundServer).optional(),
});
export type Overview = z.infer<typeof Overview>;

const session = Id;

export const RecordChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session-changed'), session, fields: PublishedSession.partial() }),
  z.object({ type: z.literal('message-changed'), session, message: Message }),
  z.object({ type: z.literal('message-removed'), session, id: Id }),
  z.object({ type: z.literal('request-opened'), session, request: Request }),
  z.object({ type: z.literal('request-explained'), session, id: Id, whyAsked: WhyAsked }),
  z.object({ type: z.literal('request-closed'), session, id: Id }),
]);
export type RecordChange = z.infer<typeof RecordChange>;

export const OverviewChange = z.discriminatedUnion('type', [
  ...RecordChange.options,
  z.object({ type: z.literal('session-added'), record: SessionRecord }),
  z.object({ type: z.literal('session-removed'), session }),
  z.object({ type: z.literal('sessions-listed'), records: z.array(SessionRecord), unlisted: z.number() }),
  z.object({ type: z.literal('grant-changed'), grant: Grant }),
  z.object({ type: z.literal('paused'), paused: z.boolean() }),
  z.object({ type: z.literal('backlog'), backlog: BacklogNews }),
  z.object({ type: z.literal('servers'), servers: z.array(BackgroundServer) }),
  z.object({ type: z.literal('today'), today: DaySpent }),
  z.object({ type: z.literal('rate-limit'), rateLimit: RateLimit }),
]);
export type OverviewChange = z.infer<typeof OverviewChange>;

export function foldRecord(record: SessionRecord, change: RecordChange): SessionRecord {
  switch (change.type) {
    case 'session-changed': {
      const session = { ...record.session, ...change.fields };
      if ('activity' in change.fields && !change.fields.activityCause) delete session.activityCause;
      return { ...record, session };
    }
    case 'message-changed': {
      const { message } = change;
      const others = without(record.outbox, message.id);
      const outbox = message.delivery === 'delivered' ? others : [...others, message];
      return { ...record, outbox: outbox.sort((a, b) => a.position - b.position) };
    }
    case 'message-removed':
      return { ...record, outbox: without(record.outbox, change.id) };
    case 'request-opened':
      return { ...record, requests: [...record.requests, change.request] };
    case 'request-explained': {
      const explain = (request: Request) =>
        request.id === change.id ? { ...request, whyAsked: change.whyAsked } : request;
      return { ...record, requests: record.requests.map(explain) };
    }
    case 'request-closed':
      return { ...record, requests: without(record.requests, change.id) };
  }
}

export function foldOverview(overview: Overview, change: OverviewChange): Overview {
  const { records, rateLimits } = overview;
  switch (change.type) {
    case 'session-added':
      return { ...overview, records: [...records, change.record] };
    case 'session-removed':
      return { ...overview, records: records.filter((record) => record.session.id !== change.session) };
    case 'sessions-listed':
      return { ...overview, records: byCreation([...records, ...change.records]), unlisted: change.unlisted };
    case 'grant-changed': {
      const grants = [...without(overview.grants ?? [], change.grant.id), change.grant];
      return { ...overview, grants: grants.sort((a, b) => a.createdAt - b.createdAt) };
    }
    case 'paused':
      return { ...overview, paused: change.paused };
    case 'backlog':
      return { ...overview, backlog: change.backlog };
    case 'servers':
      return { ...overview, servers: change.servers };
    case 'today':
      return { ...overview, today: change.today };
    case 'rate-limit': {
      const others = rateLimits.filter((limit) => limit.agent !== change.rateLimit.agent);
      return { ...overview, rateLimits: [...others, change.rateLimit] };
    }
    default: {
      const fold = (record: SessionRecord) =>
        record.session.id === change.session ? foldRecord(record, change) : record;
      return { ...overview, records: records.map(fold) };
    }
  }
}

/** All open requests of all sessions, oldest first. */
export function inboxOf({ records }: Pick<Overview, 'records'>): Request[] {
  return records.flatMap((record) => record.requests).sort((a, b) => a.openedAt - b.openedAt);
}

/** Until then, a session that it lacks may still exist. */
export function isWhole(overview: Overview | null): boolean {
  return overview !== null && !overview.unlisted;
}

export function byCreation(records: SessionRecord[]): SessionRecord[] {
  return records.toSorted((a, b) => a.session.createdAt - b.session.createdAt);
}

const URGENCY: Record<SessionState | 'archived', number> = {
  'needs-you': 4,
  failed: 3,
  starting: 2,
  working: 2,
  idle: 1,
  stopped: 0,
  archived: -1,
};

export function urgencyOfState(state: keyof typeof URGENCY): number {
  return URGENCY[state];
}

/** The more it needs the person, the higher. */
export function urgencyOf({ session: { state, archived }, outbox }: SessionRecord): number {
  if (archived) return URGENCY.archived;
  const hasStuckMessage = state !== 'stopped' && outbox.some(waitsForPerson);
  return Math.max(URGENCY[state], hasStuckMessage ? URGENCY.failed : 0);
}

function without<T extends { id: string }>(list: T[], id: string): T[] {
  return list.filter((entry) => entry.id !== id);
}

import { z } from 'zod';
import { LedgerEntry, type LedgerFilter, type LedgerRow } from '../model/decision.ts';
import { ItemStatus } from '../model/item.ts';
import { RequestContent } from '../model/request.ts';
import { JsonColumn } from './columns.ts';
import type { Database } from './database.ts';

const COLUMNS = 'seq, request, session, key, decision, decider, at, CAST(data AS BLOB) AS data';
const SELECT = `SELECT ${COLUMNS} FROM ledger`;
const IS_CONFINED = `decider = 'mode' AND decision = 'approved'
  AND json_extract(iif(json_valid(ledger.data), ledger.data, '{}'), '$.request.sandbox') IS 'inside'`;

const Columns = z.object({
  seq: z.number(),
  request: z.string(),
  session: z.string(),
  key: z.string(),
  decision: LedgerEntry.shape.decision.catch('withdrawn'),
  decider: LedgerEntry.shape.by.catch('agent'),
  at: z.number().catch(0),
  data: JsonColumn,
});

/** Of an entry that cannot be read, the columns still tell the decision. It has no reply to give again. */
function entryOf({
  request: id,
  session,
  key,
  decision,
  decider,
  at,
  data,
}: z.infer<typeof Columns>): LedgerEntry {
  const entry = LedgerEntry.safeParse(data).data;
  if (entry) return entry;
  const content: RequestContent = {
    kind: 'unknown',
    method: 'unreadable',
    raw: '',
    reason: null,
    extras: [],
  };
  const summary = 'made a request that cannot be read from the store';
  const request = {
    ...content,
    id,
    session,
    key,
    subagent: null,
    blocking: true,
    summary,
    digest: '',
    openedAt: at,
  };
  return { request, decision, by: decider, reply: null, sessionName: session, cwd: '/', at };
}

const EntryRow = Columns.transform(entryOf);

const ListedRow = Columns.extend({ outcome: ItemStatus.nullable().catch(null) }).transform(
  (row): LedgerRow => ({ ...entryOf(row), seq: row.seq, outcome: row.outcome }),
);

/** How often the person has approved or denied one thing in one place. */
const DecisionCount = z.object({
  content: RequestContent,
  cwd: z.string(),
  /** Earlier versions did not record it. */
  repo: z.string().nullable(),
  decision: z.enum(['approved', 'denied']),
  count: z.number(),
});
export type DecisionCount = z.infer<typeof DecisionCount>;

const DecisionCountRow = z
  .object({ decision: z.unknown(), count: z.unknown(), data: JsonColumn.pipe(z.array(z.unknown())) })
  .transform(({ data: [cwd, repo, kind, extras, command, commandCwd, tool, domain], ...row }): unknown => {
    const content = { kind, extras, command, cwd: commandCwd, tool, domain, input: '', reason: null };
    return { ...row, content, cwd, repo };
  })
  .pipe(DecisionCount);

/** Every decision ever made, one for each request. Triggers refuse any change but an addition. */
export class Ledger {
  constructor(private readonly db: Database) {}

  append(entry: LedgerEntry): void {
    const { id, session, key, item = null, kind } = entry.request;
    this.db.run(
      'INSERT INTO ledger (request, session, key, item, kind, decision, decider, at, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[id, session, key, item, kind, entry.decision, entry.by, entry.at, JSON.stringify(entry)],
    );
  }

  /** Notes how an item ended, for the approval that let it run, if there was one. */
  noteOutcome(session: string, item: string, status: ItemStatus): void {
    this.db.run(
      `INSERT OR IGNORE INTO outcomes (request, status)
       SELECT request, ? FROM ledger WHERE item = ? AND session = ? AND decision = 'approved'`,
      ...[status, item, session],
    );
  }

  /** Takes an id or the beginning of one. */
  forRequest(id: string): LedgerEntry | undefined {
    const sql = `${SELECT} WHERE request BETWEEN ? AND ? || '~' LIMIT 1`;
    return this.db.rows(EntryRow, sql, id, id)[0];
  }

  /** The latest decision under this key, in whichever session. A withdrawal is none. */
  latestAnywhere(key: string): LedgerEntry | undefined {
    const sql = `${SELECT} WHERE key = ? AND decision != 'withdrawn' ORDER BY seq DESC LIMIT 1`;
    return this.db.rows(EntryRow, sql, key)[0];
  }

  latestForKey(session: string, key: string): LedgerEntry | undefined {
    const sql = `${SELECT} WHERE session = ? AND key = ? ORDER BY seq DESC LIMIT 1`;
    return this.db.rows(EntryRow, sql, session, key)[0];
  }

  /** Newest first. */
  list(filter: LedgerFilter): LedgerRow[] {
    const { session, decision, by, kind, grant, since, before, withoutConfined, limit } = filter;
    const conditions = Object.entries({
      'session = ?': session,
      'decision = ?': decision,
      'decider = ?': by,
      'kind = ?': kind,
      "? IN (SELECT value FROM json_each(iif(json_valid(ledger.data), ledger.data, '{}'), '$.grants'))":
        grant,
      'at >= ?': since,
      'seq < ?': before,
    }).flatMap(([sql, value]) => (value === undefined ? [] : [{ sql, value }]));
    const outcome =
      'SELECT status FROM outcomes WHERE outcomes.request = ledger.request ORDER BY rowid DESC LIMIT 1';
    return this.db.rows(
      ListedRow,
      `SELECT ${COLUMNS}, (${outcome}) AS outcome FROM ledger
       WHERE ${[withoutConfined ? `NOT (${IS_CONFINED})` : '1', ...conditions.map(({ sql }) => sql)].join(' AND ')} ORDER BY seq DESC LIMIT ?`,
      ...conditions.map(({ value }) => value),
      limit,
    );
  }

  lastSeq(): number {
    const sql = 'SELECT coalesce(max(seq), 0) AS seq FROM ledger';
    return this.db.rows(z.object({ seq: z.number() }), sql)[0]?.seq ?? 0;
  }

  /** The person's decisions on commands, tools and hosts, in the rows after one and up to another. */
  countDecisions(after: number, upTo: number): DecisionCount[] {
    return this.db.readableRows(
      DecisionCountRow,
      `SELECT decision, count(*) AS count, CAST(subject AS BLOB) AS data FROM (
         SELECT decision, json_extract(
           data, '$.cwd', '$.repo', '$.request.kind', '$.request.extras',
           '$.request.command', '$.request.cwd', '$.request.tool', '$.request.domain'
         ) AS subject FROM ledger
         WHERE seq > ? AND seq <= ? AND decider = 'person' AND kind IN ('command', 'tool', 'domain')
           AND decision IN ('approved', 'denied') AND json_valid(data)
           AND json_extract(data, '$.reply.command') IS NULL
       ) GROUP BY decision, subject`,
      after,
      upTo,
    );
  }

  countByGrants(since: number): number {
    return this.countSince(since, "decider = 'grant'");
  }

  /** By a mode that never asks, or by an agent's own reviewer. */
  countDeniedUnasked(since: number): number {
    return this.countSince(since, "decision = 'denied' AND decider IN ('mode', 'auto')");
  }

  private countSince(since: number, condition: string): number {
    const sql = `SELECT count(*) AS count FROM ledger WHERE ${condition} AND at > ?`;
    return this.db.rows(z.object({ count: z.number() }), sql, since)[0]?.count ?? 0;
  }
}

import { z } from 'zod';
import { LedgerEntry, type LedgerFilter, LedgerRow } from '../model/decision.ts';
import type { ItemStatus } from '../model/item.ts';
import type { Database } from './database.ts';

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
    const sql = "SELECT data FROM ledger WHERE request BETWEEN ? AND ? || '~' LIMIT 1";
    return this.db.documents(LedgerEntry, sql, id, id)[0];
  }

  /** The latest decision under this key, in whichever session. A withdrawal is none. */
  latestAnywhere(key: string): LedgerEntry | undefined {
    const sql = "SELECT data FROM ledger WHERE key = ? AND decision != 'withdrawn' ORDER BY seq DESC LIMIT 1";
    return this.db.documents(LedgerEntry, sql, key)[0];
  }

  latestForKey(session: string, key: string): LedgerEntry | undefined {
    const sql = 'SELECT data FROM ledger WHERE session = ? AND key = ? ORDER BY seq DESC LIMIT 1';
    return this.db.documents(LedgerEntry, sql, session, key)[0];
  }

  /** Newest first. */
  list({ session, decision, by, kind, grant, since, before, limit }: LedgerFilter): LedgerRow[] {
    const conditions = Object.entries({
      'session = ?': session,
      'decision = ?': decision,
      'decider = ?': by,
      'kind = ?': kind,
      "? IN (SELECT value FROM json_each(data, '$.grants'))": grant,
      'at >= ?': since,
      'seq < ?': before,
    }).flatMap(([sql, value]) => (value === undefined ? [] : [{ sql, value }]));
    const outcome =
      'SELECT status FROM outcomes WHERE outcomes.request = ledger.request ORDER BY rowid DESC LIMIT 1';
    return this.db.documents(
      LedgerRow,
      `SELECT json_set(data, '$.seq', seq, '$.outcome', (${outcome})) AS data FROM ledger
       WHERE ${['1', ...conditions.map(({ sql }) => sql)].join(' AND ')} ORDER BY seq DESC LIMIT ?`,
      ...conditions.map(({ value }) => value),
      limit,
    );
  }

  countByGrants(since: number): number {
    const sql = "SELECT count(*) AS count FROM ledger WHERE decider = 'grant' AND at > ?";
    return this.db.rows(z.object({ count: z.number() }), sql, since)[0]?.count ?? 0;
  }
}

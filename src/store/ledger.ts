import { LedgerEntry } from '../model/decision.ts';
import type { Database } from './database.ts';

/** Every decision ever made. It is only appended to, and takes one entry for each request. */
export class Ledger {
  constructor(private readonly db: Database) {}

  append(entry: LedgerEntry): void {
    const { id, session, key } = entry.request;
    const sql = 'INSERT INTO ledger (request, session, key, data) VALUES (?, ?, ?, ?)';
    this.db.run(sql, id, session, key, JSON.stringify(entry));
  }

  /** Takes an id or the beginning of one. */
  forRequest(id: string): LedgerEntry | undefined {
    const sql = "SELECT data FROM ledger WHERE request BETWEEN ? AND ? || '~' LIMIT 1";
    return this.db.documents(LedgerEntry, sql, id, id)[0];
  }

  /** The latest decision under this key, in whichever session. A withdrawal is none. */
  latestAnywhere(key: string): LedgerEntry | undefined {
    const sql =
      "SELECT data FROM ledger WHERE key = ? AND data ->> 'decision' != 'withdrawn' ORDER BY seq DESC LIMIT 1";
    return this.db.documents(LedgerEntry, sql, key)[0];
  }

  latestForKey(session: string, key: string): LedgerEntry | undefined {
    const sql = 'SELECT data FROM ledger WHERE session = ? AND key = ? ORDER BY seq DESC LIMIT 1';
    return this.db.documents(LedgerEntry, sql, session, key)[0];
  }
}

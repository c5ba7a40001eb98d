import { RewindRecord } from '../model/rewind-record.ts';
import type { Database } from './database.ts';

const SELECT = 'SELECT data FROM rewinds WHERE session = ?';

/** Each session's rewinds, discards and undos. One that cannot be read is left out. */
export class Rewinds {
  constructor(private readonly db: Database) {}

  save(session: string, rewind: RewindRecord): void {
    const sql = 'REPLACE INTO rewinds (session, number, data) VALUES (?, ?, ?)';
    this.db.run(sql, session, rewind.number, JSON.stringify(rewind));
  }

  /** Oldest first. The last may be one that is under way or was called off. */
  of(session: string): RewindRecord[] {
    return this.db.readableDocuments(RewindRecord, `${SELECT} ORDER BY number`, session);
  }

  byNumber(session: string, number: number): RewindRecord | undefined {
    return this.db.readableDocuments(RewindRecord, `${SELECT} AND number = ?`, session, number)[0];
  }
}

import { z } from 'zod';
import { TurnRecord } from '../model/turn-record.ts';
import type { Database } from './database.ts';

const SELECT = 'SELECT data FROM turn_records WHERE session = ?';

/** Each turn of each session. One that cannot be read is left out. */
export class TurnRecords {
  constructor(private readonly db: Database) {}

  /** Reducers call `step.putTurn`, which also tells the clients. */
  save(session: string, turn: TurnRecord): void {
    this.db.run(
      `INSERT INTO turn_records (session, number, data) VALUES (?, ?, ?)
       ON CONFLICT (session, number) DO UPDATE SET data = excluded.data`,
      session,
      turn.number,
      JSON.stringify(turn),
    );
  }

  /** Oldest first. */
  of(session: string, from = 1): TurnRecord[] {
    return this.db.readableDocuments(TurnRecord, `${SELECT} AND number >= ? ORDER BY number`, session, from);
  }

  byNumber(session: string, number: number): TurnRecord | undefined {
    return this.db.readableDocuments(TurnRecord, `${SELECT} AND number = ?`, session, number)[0];
  }

  /** The number of its latest turn, or 0. */
  count(session: string): number {
    const sql = 'SELECT max(number) AS count FROM turn_records WHERE session = ?';
    return this.db.rows(z.object({ count: z.number().catch(0) }), sql, session)[0]?.count ?? 0;
  }
}

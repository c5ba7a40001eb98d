import { z } from 'zod';
import { Run, RunReceipt } from '../model/run.ts';
import { EndedTurn } from '../model/turn.ts';
import { TextColumn } from './columns.ts';
import type { Database } from './database.ts';

/** Runs are never deleted: an id that is used again must find what was done under it. */
export class Runs {
  constructor(private readonly db: Database) {}

  /** A run that is saved is under way, until it is given its receipt. */
  save(run: Run): void {
    this.db.run(
      'INSERT INTO runs (id, session, data) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data, receipt = NULL',
      ...[run.id, run.session, JSON.stringify(run)],
    );
  }

  close(receipt: RunReceipt): void {
    this.db.run('UPDATE runs SET receipt = ? WHERE id = ?', JSON.stringify(receipt), receipt.id);
  }

  byId(id: string): Run | undefined {
    return this.db.documents(Run, 'SELECT data FROM runs WHERE id = ?', id)[0];
  }

  ofSession(session: string): Run | undefined {
    return this.db.documents(Run, 'SELECT data FROM runs WHERE session = ?', session)[0];
  }

  receipt(id: string): RunReceipt | undefined {
    const sql = 'SELECT receipt AS data FROM runs WHERE id = ? AND receipt IS NOT NULL';
    return this.db.documents(RunReceipt, sql, id)[0];
  }

  /** One whose receipt cannot be read, or whose session was removed while it was set aside, counts as failed. */
  latest(count: number) {
    const { id, session, state } = RunReceipt.shape;
    return this.db.readableRows(
      z.object({
        id,
        session,
        state: TextColumn.pipe(state).catch('failed'),
        startedAt: z.number().catch(0),
      }),
      `SELECT id, session, CAST(CASE
         WHEN json_valid(receipt) THEN receipt ->> 'state'
         WHEN receipt IS NULL AND session IN (SELECT id FROM sessions) THEN 'running'
       END AS BLOB) AS state, CAST(iif(json_valid(data), data ->> 'startedAt', NULL) AS INTEGER) AS startedAt
       FROM runs ORDER BY seq DESC LIMIT ?`,
      count,
    );
  }

  /** Does nothing for a session that no run started. */
  noteTurn(session: string, turn: EndedTurn): void {
    const sql = 'INSERT INTO run_turns (session, data) SELECT session, ? FROM runs WHERE session = ?';
    this.db.run(sql, JSON.stringify(turn), session);
  }

  turnsOf(session: string): EndedTurn[] {
    return this.db.readableDocuments(
      EndedTurn,
      'SELECT data FROM run_turns WHERE session = ? ORDER BY seq',
      session,
    );
  }
}

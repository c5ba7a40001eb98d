import { z } from 'zod';
import { Run, RunReceipt } from '../model/run.ts';
import { EndedTurn } from '../model/turn.ts';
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

  receipt(id: string): RunReceipt | undefined {
    const sql = 'SELECT receipt AS data FROM runs WHERE id = ? AND receipt IS NOT NULL';
    return this.db.documents(RunReceipt, sql, id)[0];
  }

  latest(count: number) {
    const { id, session, state } = RunReceipt.shape;
    return this.db.rows(
      z.object({ id, session, state, startedAt: z.number() }),
      `SELECT id, session, coalesce(receipt ->> 'state', 'running') AS state, data ->> 'startedAt' AS startedAt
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
    return this.db.documents(EndedTurn, 'SELECT data FROM run_turns WHERE session = ? ORDER BY seq', session);
  }
}

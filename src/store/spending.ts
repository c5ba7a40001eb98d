import { z } from 'zod';
import { REPORT_REACH_MS } from '../model/report.ts';
import { TurnSpent } from '../model/session.ts';
import { addSpent, type DaySpent, dayOf, NOTHING_SPENT, Spent, spentOf } from '../model/spending.ts';
import { MINUTE } from '../model/time-units.ts';
import type { Database } from './database.ts';

export const DayRow = z
  .object({
    day: z.string(),
    input: z.number(),
    output: z.number(),
    cost: z.number().nullable(),
    unpriced: z.number().nullable(),
  })
  .transform(
    ({ day, input, output, cost, unpriced }): DaySpent => ({
      day,
      ...spentOf({ input, output }, cost, unpriced ?? 0),
    }),
  );

/** Tokens and cost, by turn, by day and by minute. The last two outlast the sessions that made them. */
export class Spending {
  constructor(private readonly db: Database) {}

  /** The running total that an agent last reported under this name. */
  counter(session: string, name: string): Spent {
    const sql = 'SELECT data FROM counters WHERE session = ? AND name = ?';
    return this.db.readableDocuments(Spent, sql, session, name)[0] ?? NOTHING_SPENT;
  }

  saveCounter(session: string, name: string, total: Spent): void {
    this.db.run(
      'REPLACE INTO counters (session, name, data) VALUES (?, ?, ?)',
      session,
      name,
      JSON.stringify(total),
    );
  }

  saveTurn(session: string, turn: TurnSpent): void {
    this.db.run(
      'REPLACE INTO turns (session, at, data) VALUES (?, ?, ?)',
      session,
      turn.startedAt,
      JSON.stringify(turn),
    );
  }

  turnsOf(session: string): TurnSpent[] {
    return this.db.readableDocuments(
      TurnSpent,
      'SELECT data FROM turns WHERE session = ? ORDER BY at',
      session,
    );
  }

  addToDay(now: number, spent: Spent): void {
    const { tokens, costUsd, partialCost } = addSpent(this.dayAt(now), spent);
    const sql = 'REPLACE INTO days (day, input, output, cost, unpriced) VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, dayOf(now), tokens.input, tokens.output, costUsd, partialCost?.unpricedTokens ?? null);
    const minute = now - (now % MINUTE);
    const soFar = this.db.readableDocuments(Spent, 'SELECT data FROM minutes WHERE at = ?', minute);
    if (soFar.length === 0) this.db.run('DELETE FROM minutes WHERE at < ?', minute - REPORT_REACH_MS);
    this.db.run(
      'REPLACE INTO minutes (at, data) VALUES (?, ?)',
      minute,
      JSON.stringify(soFar.reduce(addSpent, spent)),
    );
  }

  /** From the start of that minute. */
  since(time: number): Spent {
    const sql = 'SELECT data FROM minutes WHERE at > ?';
    return this.db.readableDocuments(Spent, sql, time - MINUTE).reduce(addSpent, NOTHING_SPENT);
  }

  dayAt(time: number): DaySpent {
    const day = dayOf(time);
    return (
      this.db.readableRows(DayRow, 'SELECT * FROM days WHERE day = ?', day)[0] ?? { day, ...NOTHING_SPENT }
    );
  }

  days(): DaySpent[] {
    return this.db.readableRows(DayRow, 'SELECT * FROM days ORDER BY day');
  }
}

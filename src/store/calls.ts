import { z } from 'zod';
import { DAY } from '../model/time-units.ts';
import type { Database } from './database.ts';

/** Proof that a client's call took effect. It is saved in the same transaction as that effect. */
export interface CallProof {
  callId: string;
  result: object;
}

const KEPT_MS = 7 * DAY;

export class Calls {
  constructor(private readonly db: Database) {}

  save({ callId, result }: CallProof, now: number): void {
    this.db.run('DELETE FROM calls WHERE at < ?', now - KEPT_MS);
    this.db.run('INSERT INTO calls (id, result, at) VALUES (?, ?, ?)', callId, JSON.stringify(result), now);
  }

  forget(callId: string): void {
    this.db.run('DELETE FROM calls WHERE id = ?', callId);
  }

  resultOf(callId: string): unknown {
    return this.db.documents(z.json(), 'SELECT result AS data FROM calls WHERE id = ?', callId)[0];
  }
}

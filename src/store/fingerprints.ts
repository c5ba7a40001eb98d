import { z } from 'zod';
import type { Database } from './database.ts';

export const ByName = z.record(z.string(), z.string());

/** The names of each session's variables, with a keyed hash in place of each value. */
export class Fingerprints {
  constructor(private readonly db: Database) {}

  /**
   * Undefined for a session that no client has given its variables. It then borrows the supervisor's, which one
   * whose row has gone bad must not.
   */
  of(session: string): Record<string, string> | undefined {
    return this.db.documents(ByName.catch({}), 'SELECT data FROM fingerprints WHERE session = ?', session)[0];
  }

  save(session: string, byName: Record<string, string>): void {
    this.db.run('REPLACE INTO fingerprints (session, data) VALUES (?, ?)', session, JSON.stringify(byName));
  }
}

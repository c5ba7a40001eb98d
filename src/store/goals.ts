import { Goal } from '../model/goal.ts';
import type { Database } from './database.ts';

/** The goals that sessions had earlier. The present one is saved with its session. */
export class Goals {
  constructor(private readonly db: Database) {}

  archive(session: string, goal: Goal): void {
    this.db.run('INSERT INTO goals (session, data) VALUES (?, ?)', session, JSON.stringify(goal));
  }

  archived(session: string): Goal[] {
    return this.db.readableDocuments(Goal, 'SELECT data FROM goals WHERE session = ? ORDER BY seq', session);
  }
}

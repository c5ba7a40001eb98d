import type { z } from 'zod';
import type { Database } from './database.ts';

type Name =
  | 'background-servers'
  | 'discarded'
  | 'left-conversations'
  | 'left-worktrees'
  | 'paused'
  | 'repositories'
  | 'seen'
  | 'watched';

/** Single values that outlast a supervisor. */
export class Marks {
  constructor(private readonly db: Database) {}

  /** One that cannot be read counts as unset, unless the schema has a `catch` for it. */
  get<T>(name: Name, schema: z.ZodType<T>): T | undefined {
    return this.db.readableDocuments(schema, 'SELECT data FROM marks WHERE name = ?', name)[0];
  }

  set(name: Name, value: unknown): void {
    this.db.run('REPLACE INTO marks (name, data) VALUES (?, ?)', name, JSON.stringify(value));
  }
}

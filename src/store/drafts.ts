import { z } from 'zod';
import type { Database } from './database.ts';

export const Draft = z.tuple([z.string(), z.string()]);

export class Drafts {
  constructor(private readonly db: Database) {}

  save(key: string, text: string): void {
    if (text === '') this.db.run('DELETE FROM drafts WHERE key = ?', key);
    else this.db.run('REPLACE INTO drafts (key, data) VALUES (?, ?)', key, JSON.stringify([key, text]));
  }

  /** Empty if there is none. */
  read(key: string): string {
    const [draft] = this.db.readableDocuments(Draft, 'SELECT data FROM drafts WHERE key = ?', key);
    return draft?.[1] ?? '';
  }

  all(): Record<string, string> {
    return Object.fromEntries(this.db.readableDocuments(Draft, 'SELECT data FROM drafts'));
  }
}

import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { Database } from './database.ts';

const PAGES_AT_ONCE = 500;
const INCREMENTAL = 2;

/** The room that the store takes on disk. Removing a session frees pages inside the file, and no more. */
export class Space {
  constructor(private readonly db: Database) {}

  bytes(): number {
    return this.db.file.bytes();
  }

  /** Hands the free pages back in small steps, so that sessions go on and hardly any spare room is needed. */
  async shrink(): Promise<void> {
    this.emptyLog();
    await this.releasePages();
    // The search index only marks what was removed, until its parts are merged.
    for (let pages = -PAGES_AT_ONCE; this.mergeIndex(pages); pages = PAGES_AT_ONCE) await setImmediate();
    await this.releasePages();
  }

  private async releasePages(): Promise<void> {
    if (this.number('auto_vacuum FROM pragma_auto_vacuum') !== INCREMENTAL)
      this.db.maintain('PRAGMA auto_vacuum = INCREMENTAL; VACUUM');
    const free = this.number('freelist_count FROM pragma_freelist_count');
    for (let released = 0; released < free; released += PAGES_AT_ONCE) {
      this.db.transaction('crash', () =>
        this.db.rows(z.unknown(), `PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`),
      );
      this.emptyLog();
      await setImmediate();
    }
    this.emptyLog();
  }

  /** A negative number starts a merge of all parts. Returns whether there was work, as FTS5 tells it. */
  private mergeIndex(pages: number): boolean {
    const before = this.number('total_changes()');
    this.db.transaction('crash', () =>
      this.db.run(`INSERT INTO item_search (item_search, rank) VALUES ('merge', ${pages})`),
    );
    return this.number('total_changes()') - before > 1;
  }

  private emptyLog(): void {
    this.db.maintain('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  private number(selection: string): number {
    const [row = {}] = this.db.rows(z.record(z.string(), z.number()), `SELECT ${selection}`);
    return Object.values(row)[0] ?? 0;
  }
}

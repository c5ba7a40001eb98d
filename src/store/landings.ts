import { PastLanding, REPORT_REACH_MS } from '../model/report.ts';
import type { Database } from './database.ts';

/** Every landing and merge. They outlast their sessions, as the commits do. */
export class Landings {
  constructor(private readonly db: Database) {}

  add(landing: PastLanding): void {
    this.db.run('DELETE FROM landings WHERE at < ?', landing.at - REPORT_REACH_MS);
    this.db.run('INSERT INTO landings (at, data) VALUES (?, ?)', landing.at, JSON.stringify(landing));
  }

  /** Oldest first. */
  since(time: number): PastLanding[] {
    return this.db.readableDocuments(
      PastLanding,
      'SELECT data FROM landings WHERE at >= ? ORDER BY seq',
      time,
    );
  }
}

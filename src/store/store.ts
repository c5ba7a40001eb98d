import type { Log } from '../system/log.ts';
import { BacklogRows } from './backlogs.ts';
import { Calls } from './calls.ts';
import { findUnreadableRows } from './check.ts';
import { Database, type Survives } from './database.ts';
import { Drafts } from './drafts.ts';
import { Fingerprints } from './fingerprints.ts';
import { Goals } from './goals.ts';
import { Grants } from './grants.ts';
import { Items } from './items.ts';
import { Landings } from './landings.ts';
import { Ledger } from './ledger.ts';
import { Marks } from './marks.ts';
import { Records } from './records.ts';
import { Rewinds } from './rewinds.ts';
import { Runs } from './runs.ts';
import { Space } from './space.ts';
import { Spending } from './spending.ts';
import { TurnRecords } from './turn-records.ts';

export type Store = ReturnType<typeof openStore>;

export function openStore(path: string, log: Log = () => {}) {
  const db = Database.open(path, log);
  return {
    records: new Records(db),
    fingerprints: new Fingerprints(db),
    items: new Items(db),
    landings: new Landings(db),
    ledger: new Ledger(db),
    spending: new Spending(db),
    grants: new Grants(db),
    goals: new Goals(db),
    runs: new Runs(db),
    backlogs: new BacklogRows(db),
    turns: new TurnRecords(db),
    rewinds: new Rewinds(db),
    marks: new Marks(db),
    calls: new Calls(db),
    drafts: new Drafts(db),
    space: new Space(db),
    findUnreadableRows: (now: number) => findUnreadableRows(db, now),
    /** Every write happens in one of these. If it throws, nothing was written. */
    transaction: <T>(survives: Survives, work: () => T) => db.transaction(survives, work),
    close: () => db.close(),
  };
}

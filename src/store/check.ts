/** Finds the rows that cannot be read, which the rest of the store does without. */
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { BacklogRecord, TaskRecord } from '../model/backlog-record.ts';
import { LedgerEntry } from '../model/decision.ts';
import { describeUnreadableDenial, Grant } from '../model/grant.ts';
import { Message } from '../model/message.ts';
import { PastLanding } from '../model/report.ts';
import { RewindRecord } from '../model/rewind-record.ts';
import { Run, RunReceipt } from '../model/run.ts';
import { TurnSpent } from '../model/session.ts';
import { Spent } from '../model/spending.ts';
import { TurnRecord } from '../model/turn-record.ts';
import { JsonColumn, TextColumn } from './columns.ts';
import type { Database } from './database.ts';
import { Draft } from './drafts.ts';
import { DayRow } from './spending.ts';

const ROWS_AT_ONCE = 500;

interface Kind {
  table: string;
  where?: string;
  /** The column that names a row to the person. */
  key: string;
  data?: string;
  schema: z.ZodType;
  /** What cannot be read, what comes of that, and the next step if there is one. */
  describe(key: string): string;
  /** Work is held up until the person acts. */
  holdsUp?: boolean;
}

/** Not what a session runs on, which sets that aside, nor items, which are too many and say so in their place. */
const KINDS: Kind[] = [
  {
    table: 'grants',
    where: 'ended = 0 AND uses_left IS NULL AND expires_at > ?2',
    key: 'id',
    schema: Grant,
    describe: describeUnreadableDenial,
    holdsUp: true,
  },
  {
    table: 'grants',
    where: 'ended = 0 AND uses_left > 0 AND expires_at > ?2',
    key: 'id',
    schema: Grant,
    describe: (id) => `The grant ${id} cannot be read, so it allows nothing. Add it again if you need it.`,
  },
  {
    table: 'marks',
    where: "name = 'paused'",
    key: 'name',
    schema: z.boolean(),
    describe: () =>
      'Whether grants and goals are paused cannot be read, so they are. Run `reeve unpause` or `reeve pause`.',
    holdsUp: true,
  },
  {
    table: 'marks',
    where: "name != 'paused'",
    key: 'name',
    schema: z.json(),
    describe: (name) => `The mark "${name}" cannot be read, and counts as unset.`,
  },
  {
    table: 'drafts',
    key: 'key',
    schema: Draft,
    describe: (key) => `The draft for ${key} cannot be read. The next one that you write there replaces it.`,
  },
  {
    table: 'messages',
    where: 'delivered != 0',
    key: 'session',
    schema: Message,
    describe: (id) => `A delivered message of session ${id} cannot be read, and is left out.`,
  },
  {
    table: 'ledger',
    key: 'request',
    schema: LedgerEntry,
    describe: (id) => `Request ${id} cannot be read. The ledger still shows how it was decided.`,
  },
  {
    table: 'runs',
    where: 'receipt IS NOT NULL',
    key: 'id',
    schema: Run,
    describe: (id) => `The run "${id}" cannot be read. To do it again, give it another id.`,
  },
  {
    table: 'runs',
    where: 'receipt IS NOT NULL',
    key: 'id',
    data: 'receipt',
    schema: RunReceipt,
    describe: (id) => `The receipt of the run "${id}" cannot be read.`,
  },
  {
    table: 'backlogs',
    key: 'id',
    schema: BacklogRecord,
    describe: (id) =>
      `The backlog "${id}" cannot be read, so none of it starts. Load what is left under another id.`,
    holdsUp: true,
  },
  {
    table: 'tasks',
    key: "backlog || '/' || id",
    schema: TaskRecord,
    describe: (key) => `The task ${key} cannot be read, and is left out. Load it again.`,
  },
  {
    table: 'turns',
    key: 'session',
    schema: TurnSpent,
    describe: (id) => `The usage of a turn of session ${id} cannot be read, and is left out.`,
  },
  {
    table: 'turn_records',
    key: 'session',
    schema: TurnRecord,
    describe: (id) => `A turn of session ${id} cannot be read, so it is not listed and cannot be rewound.`,
  },
  {
    table: 'rewinds',
    key: 'session',
    schema: RewindRecord,
    describe: (id) => `A rewind of session ${id} cannot be read, so it cannot be undone.`,
  },
  {
    table: 'landings',
    key: 'seq',
    schema: PastLanding,
    describe: () => 'A past landing cannot be read, and is left out of reports.',
  },
  {
    table: 'minutes',
    key: 'at',
    schema: Spent,
    describe: () => 'The usage of a minute cannot be read, and is left out of reports.',
  },
  {
    table: 'days',
    key: 'day',
    data: "json_object('day', day, 'input', input, 'output', output, 'cost', cost, 'unpriced', unpriced)",
    schema: DayRow,
    describe: (day) => `The usage of ${day} cannot be read, and is left out.`,
  },
];

const Row = z.object({ place: z.number(), name: TextColumn, data: JsonColumn });

/** It reads in small steps, so that sessions go on. */
export async function findUnreadableRows(db: Database, now: number) {
  const found: { text: string; holdsUp: boolean }[] = [];
  for (const { table, where = '1', key, data = 'data', schema, describe, holdsUp = false } of KINDS) {
    const sql = `SELECT rowid AS place, CAST(${key} AS BLOB) AS name, CAST(${data} AS BLOB) AS data FROM ${table}
      WHERE rowid > ?1 AND ${where} ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`;
    for (let after: number | undefined = 0; after !== undefined; await setImmediate()) {
      const rows: z.infer<typeof Row>[] = db.rows(Row, sql, after, ...(where.includes('?2') ? [now] : []));
      for (const row of rows)
        if (!schema.safeParse(row.data).success) found.push({ text: describe(row.name ?? '?'), holdsUp });
      after = rows.at(-1)?.place;
    }
  }
  return found;
}

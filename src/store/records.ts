import { z } from 'zod';
import { Goal } from '../model/goal.ts';
import { Message } from '../model/message.ts';
import type { RecordChange } from '../model/overview.ts';
import { Request } from '../model/request.ts';
import { type FullRecord, Run } from '../model/run.ts';
import { Session, SessionState } from '../model/session.ts';
import { Spent } from '../model/spending.ts';
import { EndedTurn } from '../model/turn.ts';
import { JsonColumn, TextColumn } from './columns.ts';
import type { Database } from './database.ts';
import { UnreadableRow } from './failure.ts';
import { ByName } from './fingerprints.ts';

const DormantState = z.enum([...SessionState.options, 'archived']);
export type DormantState = z.infer<typeof DormantState>;

const Listed = z.object({
  id: z.string(),
  dormantState: TextColumn.pipe(DormantState.nullable()).catch(null),
});

/** By table, what a session's steps go by besides its record. */
const BESIDE_RECORD = { fingerprints: ByName, counters: Spent, goals: Goal, run_turns: EndedTurn };
const BesideRow = z.object({ source: z.object(BESIDE_RECORD).keyof(), data: JsonColumn });
const SELECT_BESIDE = Object.keys(BESIDE_RECORD)
  .map((table) => `SELECT '${table}' AS source, CAST(data AS BLOB) AS data FROM ${table} WHERE session = ?1`)
  .join(' UNION ALL ');

const Fields = z.record(z.string(), z.unknown()).catch({});

/** Sessions with their messages and open requests. */
export class Records {
  constructor(private readonly db: Database) {}

  /** All sessions, oldest first, without reading their records. Only a dormant one has a `dormantState`. */
  list(): z.infer<typeof Listed>[] {
    const sql = 'SELECT id, CAST(dormant_state AS BLOB) AS dormantState FROM sessions ORDER BY seq';
    return this.db.readableRows(Listed, sql);
  }

  /** Throws `UnreadableRow` unless all that the session runs on can be read. Its history may have gaps. */
  read(id: string): FullRecord {
    const [session] = this.db.documents(Session, 'SELECT data FROM sessions WHERE id = ?', id);
    if (session?.id !== id) throw new UnreadableRow('sessions');
    for (const { source, data } of this.db.rows(BesideRow, SELECT_BESIDE, id))
      if (!BESIDE_RECORD[source].safeParse(data).success) throw new UnreadableRow(source);
    const undelivered = 'SELECT data FROM messages WHERE session = ? AND delivered = 0';
    const [run] = this.db.documents(Run, 'SELECT data FROM runs WHERE session = ? AND receipt IS NULL', id);
    return {
      ...(run && { run }),
      session,
      outbox: this.db.documents(Message, undelivered, id).sort((a, b) => a.position - b.position),
      requests: this.db.documents(Request, 'SELECT data FROM requests WHERE session = ? ORDER BY seq', id),
    };
  }

  /** Those fields of a session that can be read, when it as a whole cannot. */
  remainsOf(id: string): Partial<Session> {
    const [fields = {}] = this.db.documents(Fields, 'SELECT data FROM sessions WHERE id = ?', id);
    const sound = Object.entries(Session.shape)
      .filter(([name, schema]) => schema.safeParse(fields[name]).success)
      .map(([name]) => [name, fields[name]]);
    return Session.partial().parse(Object.fromEntries(sound));
  }

  /** The sessions that entered their state after that time. */
  changedSince(time: number): Session[] {
    return this.db.readableDocuments(
      Session,
      "SELECT data FROM sessions WHERE json_valid(data) AND data ->> 'stateSince' > ? ORDER BY seq",
      time,
    );
  }

  /** Saves a session as it now is, and the changes to its messages and requests that led there. */
  save(session: Session, changes: RecordChange[], isDormant: boolean): void {
    const dormantState: DormantState = session.archived ? 'archived' : session.state;
    this.db.run(
      `INSERT INTO sessions (id, data, dormant_state) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET data = excluded.data, dormant_state = excluded.dormant_state`,
      session.id,
      JSON.stringify(session),
      isDormant ? dormantState : null,
    );
    for (const change of changes) this.apply(change);
  }

  /** Its entries in the ledger stay. */
  remove(session: string): void {
    this.db.run('DELETE FROM sessions WHERE id = ?', session);
  }

  messagesOf(session: string): Message[] {
    return this.db.readableDocuments(
      Message,
      'SELECT data FROM messages WHERE session = ? ORDER BY seq',
      session,
    );
  }

  latestMessages(count: number): Message[] {
    return this.db.readableDocuments(Message, 'SELECT data FROM messages ORDER BY seq DESC LIMIT ?', count);
  }

  private apply(change: RecordChange): void {
    switch (change.type) {
      case 'session-changed':
        break;
      case 'message-changed':
        this.db.run(
          `INSERT INTO messages (id, session, delivered, data) VALUES (?, ?, ?, ?)
           ON CONFLICT (id) DO UPDATE SET delivered = excluded.delivered, data = excluded.data`,
          change.message.id,
          change.session,
          Number(change.message.delivery === 'delivered'),
          JSON.stringify(change.message),
        );
        break;
      case 'message-removed':
        this.db.run('DELETE FROM messages WHERE id = ?', change.id);
        break;
      case 'request-opened':
        this.db.run(
          'INSERT INTO requests (id, session, data) VALUES (?, ?, ?)',
          change.request.id,
          change.session,
          JSON.stringify(change.request),
        );
        break;
      case 'request-explained':
        this.db.run(
          "UPDATE requests SET data = json_set(data, '$.whyAsked', json(?)) WHERE id = ? AND json_valid(data)",
          JSON.stringify(change.whyAsked),
          change.id,
        );
        break;
      case 'request-closed':
        this.db.run('DELETE FROM requests WHERE id = ?', change.id);
        break;
      default:
        change satisfies never;
    }
  }
}

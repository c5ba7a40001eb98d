import { z } from 'zod';
import { Message } from '../model/message.ts';
import type { RecordChange } from '../model/overview.ts';
import { Request } from '../model/request.ts';
import { type FullRecord, Run } from '../model/run.ts';
import { Session, SessionState } from '../model/session.ts';
import type { Database } from './database.ts';
import { StoreDamage } from './failure.ts';

const Listed = z.object({ id: z.string(), dormantState: SessionState.nullable() });

/** Sessions with their messages and open requests. */
export class Records {
  constructor(private readonly db: Database) {}

  /** All sessions, oldest first, without reading their records. Only a dormant one has a `dormantState`. */
  list(): z.infer<typeof Listed>[] {
    return this.db.rows(Listed, 'SELECT id, dormant_state AS dormantState FROM sessions ORDER BY seq');
  }

  read(id: string): FullRecord {
    const [session] = this.db.documents(Session, 'SELECT data FROM sessions WHERE id = ?', id);
    if (!session) throw new StoreDamage(this.db.file.path, 'a row of its sessions is gone');
    const undelivered = 'SELECT data FROM messages WHERE session = ? AND delivered = 0';
    const [run] = this.db.documents(Run, 'SELECT data FROM runs WHERE session = ? AND receipt IS NULL', id);
    return {
      ...(run && { run }),
      session,
      outbox: this.db.documents(Message, undelivered, id).sort((a, b) => a.position - b.position),
      requests: this.db.documents(Request, 'SELECT data FROM requests WHERE session = ? ORDER BY seq', id),
    };
  }

  /** The sessions that entered their state after that time. */
  changedSince(time: number): Session[] {
    return this.db.documents(
      Session,
      "SELECT data FROM sessions WHERE data ->> 'stateSince' > ? ORDER BY seq",
      time,
    );
  }

  /** Saves a session as it now is, and the changes to its messages and requests that led there. */
  save(session: Session, changes: RecordChange[], isDormant: boolean): void {
    this.db.run(
      `INSERT INTO sessions (id, data, dormant_state) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET data = excluded.data, dormant_state = excluded.dormant_state`,
      session.id,
      JSON.stringify(session),
      isDormant ? session.state : null,
    );
    for (const change of changes) this.apply(change);
  }

  /** Its entries in the ledger stay. */
  remove(session: string): void {
    this.db.run('DELETE FROM sessions WHERE id = ?', session);
  }

  messagesOf(session: string): Message[] {
    return this.db.documents(Message, 'SELECT data FROM messages WHERE session = ? ORDER BY seq', session);
  }

  latestMessages(count: number): Message[] {
    return this.db.documents(Message, 'SELECT data FROM messages ORDER BY seq DESC LIMIT ?', count);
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
          "UPDATE requests SET data = json_set(data, '$.whyAsked', json(?)) WHERE id = ?",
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

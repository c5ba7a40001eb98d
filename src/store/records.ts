import { Message } from '../model/message.ts';
import type { RecordChange, SessionRecord } from '../model/overview.ts';
import { Request } from '../model/request.ts';
import { Session } from '../model/session.ts';
import type { Database } from './database.ts';

/** Sessions with their messages and open requests. */
export class Records {
  constructor(private readonly db: Database) {}

  load(): SessionRecord[] {
    const records = new Map<string, SessionRecord>();
    for (const session of this.db.documents(Session, 'SELECT data FROM sessions ORDER BY seq')) {
      records.set(session.id, { session, outbox: [], requests: [] });
    }
    const undelivered = this.db.documents(Message, 'SELECT data FROM messages WHERE delivered = 0');
    for (const message of undelivered.sort((a, b) => a.position - b.position)) {
      records.get(message.session)?.outbox.push(message);
    }
    for (const request of this.db.documents(Request, 'SELECT data FROM requests ORDER BY seq')) {
      records.get(request.session)?.requests.push(request);
    }
    return [...records.values()];
  }

  /** Saves a session as it now is, and the changes to its messages and requests that led there. */
  save(session: Session, changes: RecordChange[]): void {
    this.db.run(
      'INSERT INTO sessions (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data',
      session.id,
      JSON.stringify(session),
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
    }
  }
}

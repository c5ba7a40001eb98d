import { z } from 'zod';
import { Grant } from '../model/grant.ts';
import type { Database } from './database.ts';

const SELECT = "SELECT json_set(data, '$.usesLeft', uses_left) AS data FROM grants";

/** Grants are never deleted: the ledger names them, and a file that is loaded again must find its own. */
export class Grants {
  constructor(private readonly db: Database) {}

  /** `fingerprint` names an entry of a file, which becomes a grant only once. */
  add(grant: Grant, fingerprint: string | null): void {
    const sql =
      'INSERT INTO grants (id, fingerprint, expires_at, uses_left, ended, data) VALUES (?, ?, ?, ?, 0, ?)';
    this.db.run(sql, grant.id, fingerprint, grant.expiresAt, grant.usesLeft, JSON.stringify(grant));
  }

  end(grant: Grant): void {
    this.db.run('UPDATE grants SET ended = 1, data = ? WHERE id = ?', JSON.stringify(grant), grant.id);
  }

  /** Leaves its uses as they are. */
  reopen(grant: Grant): void {
    const sql = 'UPDATE grants SET ended = 0, expires_at = ?, data = ? WHERE id = ?';
    this.db.run(sql, grant.expiresAt, JSON.stringify(grant), grant.id);
  }

  /** Takes one use, and throws unless the grant has one to give. The transaction then keeps nothing. */
  use(id: string, now: number): void {
    const taken = this.db.rows(
      z.unknown(),
      'UPDATE grants SET uses_left = uses_left - 1 WHERE id = ? AND uses_left > 0 AND ended = 0 AND expires_at > ? RETURNING id',
      id,
      now,
    );
    if (taken.length === 0) throw new Error(`The grant ${id} has no use to give.`);
  }

  byId(id: string): Grant | undefined {
    return this.db.documents(Grant, `${SELECT} WHERE id = ?`, id)[0];
  }

  byFingerprint(fingerprint: string): Grant | undefined {
    return this.db.documents(Grant, `${SELECT} WHERE fingerprint = ?`, fingerprint)[0];
  }

  /** Those whose expiry is after this time, oldest first. */
  expiringAfter(time: number): Grant[] {
    return this.db.documents(Grant, `${SELECT} WHERE expires_at > ? ORDER BY seq`, time);
  }
}

import { z } from 'zod';
import { Grant, lastMomentOf, NEVER } from '../model/grant.ts';
import { JsonColumn } from './columns.ts';
import type { Database } from './database.ts';

const SELECT =
  'SELECT id, expires_at AS expiresAt, uses_left AS usesLeft, ended, CAST(data AS BLOB) AS data FROM grants';

const Columns = z.object({
  id: z.string(),
  expiresAt: z.number().catch(NEVER),
  usesLeft: z.number().nullable().catch(0),
  ended: z.unknown(),
  data: JsonColumn,
});

const GrantRow = Columns.transform((row): Grant => {
  const grant = Grant.safeParse(row.data).data;
  return grant ? { ...grant, usesLeft: grant.always ? null : row.usesLeft } : standIn(row);
});

/** The columns tell whether it denies, as only then it has no uses, and until when. Where it held is unknown. */
function standIn({ id, expiresAt, usesLeft, ended }: z.infer<typeof Columns>): Grant {
  const deny = usesLeft === null;
  const isInForce = deny && ended !== 1;
  return {
    id,
    name: 'cannot be read',
    deny,
    unreadable: true,
    cover: { type: 'tool', tool: '(unknown)' },
    session: null,
    dir: '/',
    expiresAt,
    uses: usesLeft,
    usesLeft,
    pins: [],
    file: null,
    createdAt: 0,
    ended: isInForce ? null : { how: ended === 1 ? 'revoked' : 'lapsed', why: 'it cannot be read', at: 0 },
  };
}

/** Grants are never deleted: the ledger names them, and a file that is loaded again must find its own. */
export class Grants {
  constructor(private readonly db: Database) {}

  /** `fingerprint` names an entry of a file, which becomes a grant only once. */
  add(grant: Grant, fingerprint: string | null): void {
    const sql =
      'INSERT INTO grants (id, fingerprint, expires_at, uses_left, ended, data) VALUES (?, ?, ?, ?, 0, ?)';
    // A standing allow grant gets a use that is never taken, as null would pass for a denial.
    const usesLeft = grant.deny ? null : (grant.usesLeft ?? 1);
    this.db.run(sql, grant.id, fingerprint, grant.expiresAt, usesLeft, JSON.stringify(grant));
  }

  end(grant: Grant): void {
    const data = grant.unreadable ? null : JSON.stringify(grant);
    const sql = 'UPDATE grants SET ended = 1, expires_at = ?, data = coalesce(?, data) WHERE id = ?';
    this.db.run(sql, lastMomentOf(grant), data, grant.id);
  }

  /** Its entry in a file can then become a grant again. */
  forgetFingerprint(id: string): void {
    this.db.run('UPDATE grants SET fingerprint = NULL WHERE id = ?', id);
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
    return this.db.rows(GrantRow, `${SELECT} WHERE id = ?`, id)[0];
  }

  byFingerprint(fingerprint: string): Grant | undefined {
    return this.db.rows(GrantRow, `${SELECT} WHERE fingerprint = ?`, fingerprint)[0];
  }

  /** Those whose expiry is after this time, oldest first. */
  expiringAfter(time: number): Grant[] {
    return this.db.rows(GrantRow, `${SELECT} WHERE expires_at > ? ORDER BY seq`, time);
  }
}

import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Grant, GrantDraft } from '../../model/grant.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import { isSameStanding } from '../runtime/grant-book.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { type Place, toGrant } from './from-draft.ts';

export interface PlacedDraft extends Place {
  draft: GrantDraft;
}

/**
 * All of a file's entries, or none. One that was loaded before keeps its grant as it stands, and
 * one that has left the file is revoked.
 */
export function loadGrants(
  { options, grants }: Supervisor,
  file: string,
  entries: (() => PlacedDraft)[],
): Grant[] {
  const { store, clock, newId } = options;
  const added: { grant: Grant; fingerprint: string }[] = [];
  const loaded = entries.map((place, index) => {
    try {
      const { draft, ...where } = place();
      const fingerprint = fingerprintOf(file, { draft, ...where });
      if (added.some((entry) => entry.fingerprint === fingerprint))
        refuse('name', 'this repeats an earlier grant. Remove one.');
      const known = store.grants.byFingerprint(fingerprint);
      if (known) return known;
      const grant = { ...toGrant(draft, { ...where, id: newId(), now: clock.now() }), file };
      const twin = grants.twinOf(grant) ?? added.find((entry) => isSameStanding(entry.grant, grant))?.grant;
      if (twin) return twin;
      added.push({ grant, fingerprint });
      return grant;
    } catch (error) {
      throw new Problem('usage', `${file}: grant ${index + 1}: ${describeError(error)} Nothing was loaded.`);
    }
  });
  grants.syncFile(file, added, loaded);
  return loaded;
}

/**
 * Names an entry by what it means, so that no respelling of it gives new uses. A session counts by its
 * directory for the same reason. A denial has no uses to protect, so each file keeps its own.
 */
function fingerprintOf(file: string, { draft, dir }: PlacedDraft): string {
  const { cover, deny, session, forMs, expiresAt, uses, pins = [], name, repo, always } = draft;
  const meaning = [
    cover,
    deny ? [file, session] : null,
    Boolean(session),
    dir,
    forMs,
    expiresAt,
    uses,
    pins.map((pin) => resolve(dir, pin)).sort(),
    name,
    // Left out of other entries, whose fingerprints are in stores already.
    ...(repo !== undefined || always ? [repo !== undefined, Boolean(always)] : []),
  ];
  return createHash('sha256').update(JSON.stringify(meaning)).digest('hex');
}

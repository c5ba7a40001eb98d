import { resolve } from 'node:path';
import type { Params } from '../../api/methods.ts';
import { describeChangedFile } from '../../model/followed-file.ts';
import type { FileVersion, Grant, GrantDraft } from '../../model/grant.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import { digestOf } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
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
  { file, ...wishes }: Omit<Params<'grant/load'>, 'drafts'>,
  entries: (() => PlacedDraft)[],
): Grant[] {
  const { store, clock, newId } = options;
  const earlier = grants.ofFile(file);
  const followed = versionToFollow(earlier, wishes);
  const stay: Grant[] = [];
  const added: { grant: Grant; fingerprint: string }[] = [];
  const loaded = entries.map((place, index) => {
    try {
      const { draft, ...where } = place();
      const fingerprint = fingerprintOf(file, { draft, ...where });
      if (added.some((entry) => entry.fingerprint === fingerprint))
        refuse('name', 'this repeats an earlier grant. Remove one.');
      const known = store.grants.byFingerprint(fingerprint);
      // The same entry in another file is the same grant, and only following takes it over.
      if (known && !known.unreadable && (known.file === file || followed))
        stay.push({ ...known, file, followed, ended: known.ended?.withFile ? null : known.ended });
      if (known) return known;
      const grant = {
        ...toGrant(draft, { ...where, id: newId(), now: clock.now() }),
        file,
        ...(followed && { followed }),
      };
      const twin = grants.twinOf(grant) ?? added.find((entry) => isSameStanding(entry.grant, grant))?.grant;
      if (twin) return twin;
      added.push({ grant, fingerprint });
      return grant;
    } catch (error) {
      throw new Problem('usage', `${file}: grant ${index + 1}: ${describeError(error)} Nothing was loaded.`);
    }
  });
  const hasLeft = ({ id, ended, followed }: Grant) =>
    (!ended || followed) && !loaded.some((grant) => grant.id === id);
  grants.syncFile(added, stay, earlier.filter(hasLeft));
  return loaded;
}

/** A file that is followed stays so, and only the person's own load takes in a change. */
function versionToFollow(
  earlier: Grant[],
  { version, follow }: Pick<Params<'grant/load'>, 'version' | 'follow'>,
): FileVersion | undefined {
  const before = earlier.find(({ followed }) => followed)?.followed;
  const wanted = version ?? before;
  if (!wanted || !(follow ?? before)) return undefined;
  const { path, sha256 } = wanted;
  const hasChanged = !version && earlier.some(({ followed }) => followed?.changedAt !== undefined);
  if (digestOf(path) === sha256 && !hasChanged) return { path, sha256 };
  throw new Problem(
    'conflict',
    version
      ? `The supervisor does not find ${path} as it was just read, so nothing was loaded. Load it again. To follow a file on a host, run this there.`
      : describeChangedFile(path),
  );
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
  return sha256(JSON.stringify(meaning));
}

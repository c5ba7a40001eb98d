/** Turns a draft into a grant, or refuses it with the field and the reason. */
import { type Cover, type Grant, type GrantDraft, NEVER } from '../../model/grant.ts';
import { LIMITS } from '../../model/limits.ts';
import { refuse } from '../../model/problem.ts';
import { DAY } from '../../model/time-units.ts';
import { normalHost } from '../../system/host-names.ts';
import { below, isInside } from '../../system/real-path.ts';
import { pinFiles } from '../runtime/pins.ts';
import { checkCover } from './policy/check-cover.ts';

/** Where a draft holds, with links resolved. */
export interface Place {
  /** Its directory, its session's, or its repository's main checkout. */
  dir: string;
  /** For a repository: the root of the working tree by which it was named, whose files are the ones to pin. */
  root?: string;
}

export function toGrant(
  draft: GrantDraft,
  { id, dir, root, now }: Place & { id: string; now: number },
): Grant {
  const { deny = false, always, pins = [], session = null, name = null } = draft;
  const cover = normalCover(draft.cover);
  checkCover(cover, deny);
  const { expiresAt, uses } = termsOf(draft, now);
  if (deny && pins.length > 0)
    refuse('pin', 'a deny grant takes no pins, as editing the file would lift it.');
  return {
    id,
    name,
    deny,
    cover,
    session,
    dir,
    ...(root !== undefined && { repo: dir }),
    ...(always && { always }),
    expiresAt,
    uses,
    usesLeft: uses,
    pins: pinFiles(pins, root ?? dir).map((pin) =>
      root !== undefined && isInside(pin.path, root) ? { ...pin, path: below(pin.path, root) } : pin,
    ),
    file: null,
    createdAt: now,
    ended: null,
  };
}

function normalCover(cover: Cover): Cover {
  return cover.type === 'domain' ? { ...cover, domain: normalHost(cover.domain) } : cover;
}

function termsOf(draft: GrantDraft, now: number): Pick<Grant, 'expiresAt' | 'uses'> {
  if (!draft.always) return { expiresAt: expiryOf(draft, now), uses: usesOf(draft) };
  if ((draft.forMs ?? draft.expiresAt ?? draft.uses) !== undefined)
    refuse('always', 'a standing grant has no expiry and no count. Leave those out, or this.');
  return { expiresAt: NEVER, uses: null };
}

function expiryOf({ forMs, expiresAt }: GrantDraft, now: number): number {
  if (forMs !== undefined && expiresAt !== undefined)
    refuse('for', 'give either a duration or a time of expiry, not both.');
  const expiry =
    expiresAt ??
    now +
      (forMs ??
        refuse(
          'for',
          'a grant needs an expiry. Give a duration, such as 2h. Or make it stand with `always`.',
        ));
  const field = expiresAt === undefined ? 'for' : 'expires';
  if (!(expiry > now)) refuse(field, 'it would have expired already. Give a time in the future.');
  if (expiry > now + LIMITS.grantDays * DAY)
    refuse(field, `a grant lasts at most ${LIMITS.grantDays} days. Give an earlier time.`);
  return Math.floor(expiry);
}

function usesOf({ deny, uses }: GrantDraft): number | null {
  if (deny) return uses === undefined ? null : refuse('uses', 'a deny grant has no use count. Leave it out.');
  if (uses !== undefined && Number.isInteger(uses) && uses >= 1 && uses <= LIMITS.grantUses) return uses;
  return refuse('uses', `a grant needs a number of uses, from 1 to ${LIMITS.grantUses}.`);
}

/** "Why was I asked?": the grant that came nearest to covering a request, and what stood in its way. */
import { resolve } from 'node:path';
import { describeCover, type Grant, grantState } from '../../../model/grant.ts';
import type { WhyAsked } from '../../../model/request.ts';
import { HOUR } from '../../../model/time-units.ts';
import { literalBase } from '../../../system/globs.ts';
import { touchesHost } from '../../../system/host-names.ts';
import { isAtOrInside, isInside } from '../../../system/real-path.ts';
import { looseCommands } from '../../../system/shell-syntax.ts';
import { unwrapShell } from '../../../system/shell-wrapper.ts';
import type { GrantSnapshot, Origin } from '../../step/surroundings.ts';
import { covers, type Part, startsWith, wordsOf } from './match.ts';
import { isInScope } from './scope.ts';

interface Case {
  /** The command line as one part, if it is one. */
  whole: Part[];
  parts: Part[];
  forPerson: string | null;
  /** The allow grants, as the asker sees them. */
  grants: Grant[];
  snapshot: GrantSnapshot;
  origin: Origin;
}

const STATES = { expired: 'it has expired', 'used-up': 'its uses are spent', revoked: 'it was revoked' };

/** Long enough to explain in the morning a grant that ran out at night. */
const RECENT_MS = 12 * HOUR;

/** Null if none came near. */
export function nearestGrant(subject: Case): WhyAsked | null {
  const { whole, parts, grants, snapshot, origin } = subject;
  const fits = (grant: Grant) => [...whole, ...parts].some((part) => covers(grant, part));
  const fitsAll = (grant: Grant) =>
    whole.some((part) => covers(grant, part)) || (fits(grant) && parts.every((part) => covers(grant, part)));
  const isActive = (grant: Grant) => grantState(grant, snapshot.now) === 'active';
  const isRecent = ({ ended, expiresAt }: Grant) =>
    Math.min(ended?.at ?? expiresAt, expiresAt) > snapshot.now - RECENT_MS;

  const own = grants.filter((grant) => isInScope(grant, origin) && isRecent(grant));
  const fitting = own.filter(fits);
  const fitted = fitting.findLast(isActive) ?? fitting.at(-1);
  if (fitted) return didNotApply(fitted, obstacle(fitted, own, subject));

  for (const part of parts) {
    const resembles = likenessTo(part);
    const alike = own.findLast((grant) => isActive(grant) && resembles(grant));
    if (alike) return didNotApply(alike, never(subject) ?? mismatch(part));
  }

  const other = grants.findLast((grant) => isActive(grant) && fitsAll(grant) && isNeighbour(grant, origin));
  if (!other) return null;
  return didNotApply(other, other.session === null ? `it is for ${other.dir}` : 'it is for another session');
}

export function didNotApply({ id, cover }: Grant, why: string): WhyAsked {
  return { grant: id, text: `The grant to ${describeCover(cover).slice(0, 120)} did not apply: ${why}.` };
}

/** Whether it is for some place in the asker's repository. */
function isNeighbour({ dir }: Grant, { root, inEveryCheckout }: Origin): boolean {
  return inEveryCheckout(root).some((place) => isAtOrInside(dir, place));
}

/** Tells the grants of which a person might well have thought that they cover it. */
function likenessTo(part: Part): (grant: Grant) => boolean {
  switch (part.type) {
    case 'text': {
      const commands = looseCommands(unwrapShell(part.text.slice(0, 2000))).map((words) =>
        words.slice(words.findIndex((word) => !/^\w+=/.test(word))),
      );
      return ({ cover }) => {
        const granted = wordsOf(cover);
        return granted !== null && commands.some((words) => startsWith(words, granted));
      };
    }
    case 'words':
      return ({ cover }) => {
        const granted = wordsOf(cover);
        // The last word may differ, once a program and its subcommand agree.
        const start = granted && granted.length > 2 && granted[1] !== 'run' ? granted.slice(0, -1) : granted;
        return start !== null && startsWith(part.words, start);
      };
    case 'path':
      return ({ cover, dir }) => {
        const [base = ''] = cover.type === 'edit' ? literalBase(cover.glob) : [];
        return base !== '' && isInside(part.path, resolve(dir, base));
      };
    case 'domain':
      return ({ cover }) => cover.type === 'domain' && touchesHost(cover.domain, part.domain);
    default:
      return () => false;
  }
}

function never({ forPerson }: Case): string | null {
  return forPerson && `this is never granted, as ${forPerson}`;
}

function mismatch(part: Part): string {
  return part.type === 'text'
    ? `${part.why}, so only the line's exact text could be granted`
    : `it does not cover ${describePart(part)}`;
}

/** For a grant that covers some of the request. `own` are those in the asker's scope. */
function obstacle(grant: Grant, own: Grant[], subject: Case): string {
  const { parts, snapshot } = subject;
  const state = grantState(grant, snapshot.now);
  const refusal = never(subject);
  if (refusal) return refusal;
  if (state !== 'active') return state === 'lapsed' ? `it lapsed, as ${grant.ended?.why}` : STATES[state];
  const pin = snapshot.changedPin(grant);
  const cure = pin === grant.followed?.path ? '. Read it, then run `reeve grant load` on it' : '';
  if (pin) return `it lapsed, as ${pin} changed${cure}`;
  if (snapshot.paused) return 'grants are paused';
  const isLive = (other: Grant) =>
    grantState(other, snapshot.now) === 'active' && !snapshot.changedPin(other);
  const uncovered = parts.find((part) => !own.some((other) => covers(other, part) && isLive(other)));
  if (uncovered) {
    const other = own.findLast((candidate) => covers(candidate, uncovered));
    if (!other) return `no grant covers ${describePart(uncovered)}`;
    return `the grant for ${describePart(uncovered)} did not either, as ${obstacle(other, own, subject)}`;
  }
  return parts[0]?.type === 'question' ? 'its answer does not fit this request' : 'it has too few uses left';
}

function describePart(part: Part): string {
  switch (part.type) {
    case 'words':
      return `\`${part.words.join(' ').slice(0, 80)}\``;
    case 'path':
      return part.path;
    case 'tool':
      return part.tool;
    case 'domain':
      return part.domain;
    default:
      return 'this one';
  }
}

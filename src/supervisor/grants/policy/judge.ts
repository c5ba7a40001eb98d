/** Decides a request by the grants. Pure: the caller commits the uses, and only then answers. */

import { type Decision, decisionFault } from '../../../model/decision.ts';
import {
  activeDenials,
  describeCover,
  describeUnreadableDenial,
  type Grant,
  grantState,
} from '../../../model/grant.ts';
import type { RequestContent, WhyAsked } from '../../../model/request.ts';
import type { GrantSnapshot, Origin } from '../../step/surroundings.ts';
import { wholeLine } from './command-parts.ts';
import { forbidding } from './deny.ts';
import { covers, type Part } from './match.ts';
import { didNotApply, nearestGrant } from './nearest.ts';
import { partsOf } from './parts.ts';
import { visitedBy } from './places.ts';
import { whyBeyondPrefix, whyNotThere, whyUnpinned } from './reservations.ts';
import { asSeenFrom, isInScope, type Reach } from './scope.ts';

export type Verdict =
  /** `uses` names a grant once for each use that it costs. */
  | { type: 'decided'; decision: Decision; grants: string[]; uses: string[] }
  /** A model call is needed first. `chosen` has a grant for each question, and `grant` is the first that picks. */
  | { type: 'pick'; grant: Grant; chosen: Grant[] }
  | { type: 'ask'; why: WhyAsked | null };

export function judgeByDenials(
  content: RequestContent,
  origin: Origin,
  snapshot: GrantSnapshot,
): Verdict | null {
  const active = activeDenials(snapshot.grants, snapshot.now);
  // A folder's denials hold for whoever goes there to run something.
  const visited = active.length > 0 && content.kind === 'command' ? visitedBy(content, origin) : [];
  const askers = [origin, ...visited.map((dir) => ({ ...origin, dir }))];
  const denials = active.filter((grant) => askers.some((asker) => isInScope(grant, asker)));
  const denial = denials.length > 0 && denials.find(forbidding(content, origin));
  if (!denial) return askIfUnknown(content, denials);
  const reason = `A standing rule forbids this: do not ${describeCover(denial.cover)}`;
  return { type: 'decided', decision: { type: 'deny', reason }, grants: [denial.id], uses: [] };
}

/** Where a deny grant or a command cannot be read, the one may forbid the other, so that is left to the person. */
function askIfUnknown(content: RequestContent, denials: Grant[]): Verdict | null {
  const { kind } = content;
  const [first] = denials;
  if (first && kind === 'tool' && content.hidesCommand) {
    const text = 'Reeve cannot read this command, so it cannot tell whether a deny grant forbids it.';
    return { type: 'ask', why: { grant: first.id, text } };
  }
  const unknown = denials.find(({ unreadable }) => unreadable);
  if (!unknown || !['command', 'edit', 'tool', 'domain'].includes(kind)) return null;
  return { type: 'ask', why: { grant: unknown.id, text: describeUnreadableDenial(unknown.id) } };
}

/** Whether any deny grant could stop a request from there. */
export function isScreened(originOf: () => Origin, snapshot: GrantSnapshot): boolean {
  const denials = activeDenials(snapshot.grants, snapshot.now);
  const origin = denials.length > 0 && originOf();
  return origin && denials.some((grant) => isInScope(grant, origin));
}

export function judge(content: RequestContent, origin: Origin, snapshot: GrantSnapshot): Verdict {
  return judgeByDenials(content, origin, snapshot) ?? judgeByAllowances(content, origin, snapshot);
}

export function judgeByAllowances(content: RequestContent, origin: Origin, snapshot: GrantSnapshot): Verdict {
  const { parts, forPerson } = partsOf(content, origin);
  const mayDecide = !forPerson && !snapshot.paused;
  const whole = wholeOf(content, origin);
  // Of a thousand grants, the words of only a few fit, and the rest need no further look.
  const asked = [...whole, ...parts];
  const fits = (grant: Grant) =>
    asSeenFrom(grant, origin).some((seen) => asked.some((part) => covers(seen, part)));
  const fitting = { ...snapshot, grants: mayDecide ? snapshot.grants.filter(fits) : [] };
  const chosen = choose(whole, parts, origin, fitting);
  const verdict = chosen && verdictBy(content, chosen);
  const reservation = verdict ? null : reservationAgainst(whole, parts, origin, fitting);
  return (
    verdict ?? {
      type: 'ask',
      why:
        reservation ??
        nearestGrant({
          whole,
          parts,
          forPerson,
          grants: snapshot.grants.flatMap((grant) => (grant.deny ? [] : asSeenFrom(grant, origin))),
          snapshot,
          origin,
        }),
    }
  );
}

/** The allow grants in force for an asker. */
export function usableAt(origin: Origin, { grants, now }: GrantSnapshot): Grant[] {
  return grants
    .filter((grant) => !grant.deny && isInScope(grant, origin) && grantState(grant, now) === 'active')
    .flatMap((grant) => asSeenFrom(grant, origin));
}

/** Tells which parts of an asker's requests need no further grant. */
export function grantedAt(origin: Origin, snapshot: GrantSnapshot): (part: Part) => boolean {
  const usable = usableAt(origin, snapshot);
  return (part) =>
    usable.some(
      (grant) => isCovered([grant], part) && !whyUnpinned(grant, origin) && !snapshot.changedPin(grant),
    );
}

export function isCovered(grants: Reach[], part: Part): boolean {
  return grants.some(
    (grant) => covers(grant, part) && !whyBeyondPrefix(grant, part) && !whyNotThere(grant, part),
  );
}

/** A grant whose words cover a part that none allows came nearer than any other. */
function reservationAgainst(
  whole: Part[],
  parts: Part[],
  origin: Origin,
  snapshot: GrantSnapshot,
): WhyAsked | null {
  const isGranted = grantedAt(origin, snapshot);
  const open = parts.filter((part) => !isGranted(part));
  for (const grant of usableAt(origin, snapshot)) {
    const part = [...whole, ...open].find((each) => covers(grant, each));
    const why =
      part && (whyBeyondPrefix(grant, part) ?? whyNotThere(grant, part) ?? whyUnpinned(grant, origin));
    if (why) return didNotApply(grant, why);
  }
  return null;
}

function wholeOf(content: RequestContent, origin: Origin): Part[] {
  return content.kind === 'command' ? [wholeLine(content, origin)] : [];
}

/** A grant for each part, or null. Each command of a chain costs a use, and an edit one of each grant that it needs. */
function choose(whole: Part[], parts: Part[], origin: Origin, snapshot: GrantSnapshot): Grant[] | null {
  // A standing grant goes first, as it costs no use.
  const usable = usableAt(origin, snapshot).sort((a, b) => Number(!a.always) - Number(!b.always));
  const isSound = (grant: Grant) => snapshot.changedPin(grant) === undefined && !whyUnpinned(grant, origin);
  for (const line of whole) {
    const exact = usable.find((grant) => isCovered([grant], line) && isSound(grant));
    if (exact) return [exact];
  }
  const chosen: Grant[] = [];
  for (const part of parts) {
    if (part.type === 'path' && chosen.some((grant) => covers(grant, part))) continue;
    const hasUseLeft = (grant: Grant) =>
      grant.always || (grant.usesLeft ?? 0) > chosen.filter(({ id }) => id === grant.id).length;
    const fitting = usable.filter((grant) => isCovered([grant], part) && hasUseLeft(grant));
    // A fixed answer goes before a model's pick.
    const grant = fitting
      .sort((a, b) => Number(a.cover.type === 'pick') - Number(b.cover.type === 'pick'))
      .find(isSound);
    if (!grant) return null;
    chosen.push(grant);
  }
  return chosen.length > 0 ? chosen : null;
}

function verdictBy(content: RequestContent, chosen: Grant[]): Verdict | null {
  const picking = chosen.find(({ cover }) => cover.type === 'pick');
  if (picking) return { type: 'pick', grant: picking, chosen };
  const answers = chosen.map(({ cover }) => (cover.type === 'answer' ? [cover.answer] : []));
  const decision: Decision = content.kind === 'question' ? { type: 'answer', answers } : { type: 'approve' };
  if (decisionFault(content, decision)) return null;
  const uses = chosen.flatMap(({ id, always }) => (always ? [] : id));
  return { type: 'decided', decision, grants: [...new Set(chosen.map(({ id }) => id))], uses };
}

/** Whether a grant alone would decide a request, leaving aside its expiry, uses and pins. */
export function wouldCover(grant: Reach, content: RequestContent, origin: Origin): boolean {
  if (!isInScope(grant, origin)) return false;
  if (grant.deny) return forbidding(content, origin)(grant);
  const { parts, forPerson } = partsOf(content, origin);
  const seen = asSeenFrom(grant, origin);
  const isAllowed = (part: Part) => isCovered(seen, part);
  return (
    !forPerson && (wholeOf(content, origin).some(isAllowed) || (parts.length > 0 && parts.every(isAllowed)))
  );
}

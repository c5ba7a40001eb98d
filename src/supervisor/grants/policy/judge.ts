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
import { isInside } from '../../../system/real-path.ts';
import type { GrantSnapshot, Origin } from '../../step/surroundings.ts';
import { forbidding } from './deny.ts';
import { covers, type Part } from './match.ts';
import { nearestGrant } from './nearest.ts';
import { partsOf } from './parts.ts';

export type Verdict =
  /** `uses` names a grant once for each use that it costs. */
  | { type: 'decided'; decision: Decision; grants: string[]; uses: string[] }
  /** A model call is needed first. */
  | { type: 'pick'; grant: Grant }
  | { type: 'ask'; why: WhyAsked | null };

export function judgeByDenials(
  content: RequestContent,
  origin: Origin,
  snapshot: GrantSnapshot,
): Verdict | null {
  const denials = activeDenials(snapshot.grants, snapshot.now).filter((grant) => isInScope(grant, origin));
  const denial = denials.length > 0 && denials.find(forbidding(content, origin));
  if (!denial) return askIfUnknown(content, denials);
  const reason = `A standing rule forbids this: do not ${describeCover(denial.cover)}`;
  return { type: 'decided', decision: { type: 'deny', reason }, grants: [denial.id], uses: [] };
}

/** A deny grant that cannot be read may forbid anything that one can, so that is left to the person. */
function askIfUnknown({ kind }: RequestContent, denials: Grant[]): Verdict | null {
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
  const allowing = snapshot.grants.filter((grant) => !grant.deny);
  const usable = allowing.filter(
    (grant) => isInScope(grant, origin) && grantState(grant, snapshot.now) === 'active',
  );
  const chosen = forPerson || snapshot.paused ? null : choose(content, parts, usable, snapshot);
  const verdict = chosen && verdictBy(content, chosen);
  return (
    verdict ?? {
      type: 'ask',
      why: nearestGrant({
        content,
        parts,
        forPerson,
        grants: allowing,
        snapshot,
        isInScope: (grant) => isInScope(grant, origin),
      }),
    }
  );
}

/** An allow grant holds in its very directory. A deny grant holds below it too, and in the repository's worktrees. */
function isInScope({ session, dir, deny }: Pick<Grant, 'session' | 'dir' | 'deny'>, origin: Origin): boolean {
  if (session !== null && session !== origin.session) return false;
  if (!deny) return dir === origin.dir;
  return (
    session !== null ||
    origin.inEveryCheckout(origin.dir).some((place) => place === dir || isInside(place, dir))
  );
}

/** A grant for each part, or null. Each command of a chain costs a use, and an edit one of each grant that it needs. */
function choose(
  content: RequestContent,
  parts: Part[],
  usable: Grant[],
  { changedPin }: GrantSnapshot,
): Grant[] | null {
  const isSound = (grant: Grant) => changedPin(grant) === undefined;
  if (content.kind === 'command') {
    const whole = usable.find(
      (grant) => covers(grant, { type: 'text', text: content.command }) && isSound(grant),
    );
    if (whole) return [whole];
  }
  const chosen: Grant[] = [];
  for (const part of parts) {
    if (part.type === 'path' && chosen.some((grant) => covers(grant, part))) continue;
    const hasUseLeft = (grant: Grant) =>
      (grant.usesLeft ?? 0) > chosen.filter((other) => other === grant).length;
    const fitting = usable.filter((grant) => covers(grant, part) && hasUseLeft(grant));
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
  const [first] = chosen;
  if (first?.cover.type === 'pick' && chosen.length === 1) return { type: 'pick', grant: first };
  const answers = chosen.map(({ cover }) => (cover.type === 'answer' ? [cover.answer] : []));
  const decision: Decision = content.kind === 'question' ? { type: 'answer', answers } : { type: 'approve' };
  if (decisionFault(content, decision)) return null;
  const uses = chosen.map(({ id }) => id);
  return { type: 'decided', decision, grants: [...new Set(uses)], uses };
}

/** Whether a grant alone would decide a request, leaving aside its expiry, uses and pins. */
export function wouldCover(
  grant: Pick<Grant, 'cover' | 'deny' | 'session' | 'dir'>,
  content: RequestContent,
  origin: Origin,
): boolean {
  if (!isInScope(grant, origin)) return false;
  if (grant.deny) return forbidding(content, origin)(grant);
  const { parts, forPerson } = partsOf(content, origin);
  const coversWhole = content.kind === 'command' && covers(grant, { type: 'text', text: content.command });
  return !forPerson && (coversWhole || (parts.length > 0 && parts.every((part) => covers(grant, part))));
}

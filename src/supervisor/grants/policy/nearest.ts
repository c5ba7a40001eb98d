/** "Why was I asked?": the grant that came nearest to covering a request, and what stood in its way. */
import { describeCover, type Grant, grantState } from '../../../model/grant.ts';
import type { RequestContent, WhyAsked } from '../../../model/request.ts';
import { looseWords } from '../../../system/shell-syntax.ts';
import { covers, type Part, wordsOf } from './match.ts';

interface Case {
  content: RequestContent;
  parts: Part[];
  forPerson: string | null;
  grants: Grant[];
  snapshot: { paused: boolean; now: number; changedPin(grant: Grant): string | undefined };
  isInScope(grant: Grant): boolean;
}

const STATES = { expired: 'it has expired', 'used-up': 'its uses are spent', revoked: 'it was revoked' };

export function nearestGrant(subject: Case): WhyAsked | null {
  const { content, parts, grants, snapshot, isInScope } = subject;
  const words = new Set(content.kind === 'command' ? looseWords(content.command.slice(0, 2000)) : []);
  const whole: Part[] = content.kind === 'command' ? [{ type: 'text', text: content.command }] : [];
  let nearest: { grant: Grant; score: number; fits: boolean } | undefined;
  for (const grant of grants) {
    const fits = [...whole, ...parts].some((part) => covers(grant, part));
    const inScope = isInScope(grant);
    if (!fits && !(inScope && isAlike(grant, content, words))) continue;
    const score = (inScope ? 4 : 0) + (fits ? 2 : 0) + (grantState(grant, snapshot.now) === 'active' ? 1 : 0);
    if (score >= (nearest?.score ?? 0)) nearest = { grant, score, fits };
  }
  if (!nearest) return null;
  const { grant, fits } = nearest;
  return {
    grant: grant.id,
    text: `The grant to ${describeCover(grant.cover).slice(0, 120)} did not apply: ${obstacle(grant, fits, subject)}.`,
  };
}

function isAlike({ cover }: Grant, content: RequestContent, words: Set<string>): boolean {
  if (cover.type === 'command' || cover.type === 'prefix')
    return words.has(wordsOf(cover)?.[0] ?? cover.command.split(' ')[0] ?? '');
  return content.kind === (cover.type === 'answer' || cover.type === 'pick' ? 'question' : cover.type);
}

function obstacle(grant: Grant, fits: boolean, subject: Case): string {
  const { parts, forPerson, grants, snapshot, isInScope } = subject;
  const state = grantState(grant, snapshot.now);
  if (!isInScope(grant))
    return grant.session === null ? `it is for ${grant.dir}` : 'it is for another session';
  if (forPerson) return `this is never granted, as ${forPerson}`;
  if (!fits)
    return parts[0]?.type === 'text'
      ? 'this is more than a chain of plain commands, so only its exact text could be granted'
      : `it does not cover ${describePart(parts[0])}`;
  if (state !== 'active') return state === 'lapsed' ? `it lapsed, as ${grant.ended?.why}` : STATES[state];
  const pin = snapshot.changedPin(grant);
  if (pin) return `it lapsed, as ${pin} changed`;
  if (snapshot.paused) return 'grants are paused';
  const isLive = (other: Grant) =>
    isInScope(other) && grantState(other, snapshot.now) === 'active' && !snapshot.changedPin(other);
  const uncovered = parts.find((part) => !grants.some((other) => covers(other, part) && isLive(other)));
  if (uncovered) {
    const other = grants.findLast((candidate) => covers(candidate, uncovered) && isInScope(candidate));
    if (!other) return `no grant covers ${describePart(uncovered)}`;
    return `the grant for ${describePart(uncovered)} did not either, as ${obstacle(other, true, subject)}`;
  }
  return parts[0]?.type === 'question' ? 'its answer does not fit this request' : 'it has too few uses left';
}

function describePart(part: Part | undefined): string {
  switch (part?.type) {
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

/** The standing grants that the person's own decisions speak for. */
import type { Cover, GrantSuggestion } from '../../../model/grant.ts';
import { inSlices } from '../../../system/in-slices.ts';
import type { GrantSnapshot, Origin } from '../../step/surroundings.ts';
import { grantedAt, judgeByDenials } from '../policy/judge.ts';
import { covers, type Part } from '../policy/match.ts';
import { singleCovers } from '../policy/scope.ts';
import { isOneOff, narrowestCovers } from './narrowest.ts';
import type { History, Past } from './past-decisions.ts';

/** One approval is no habit. */
const FEWEST_SAVED = 2;

export async function suggestionsFor(history: History, snapshot: GrantSnapshot): Promise<GrantSuggestion[]> {
  const { origin, pasts } = history;
  const repo = origin.firstRepo;
  const needs = await needsOf(history, snapshot);
  const denied: Part[] = [];
  for await (const past of inSlices(pasts.filter((each) => each.denied > 0)))
    denied.push(...askedIn(past, origin));
  const wasDenied = (cover: Cover) =>
    singleCovers(cover).some((single) => denied.some((part) => covers({ cover: single, dir: repo }, part)));
  const savedAlone = (cover: Cover) => needs.get(JSON.stringify([cover]))?.approved ?? 0;

  return [...needs.values()].flatMap(({ covers: needed, approved, line }) => {
    const [only] = needed;
    if (!only || approved < FEWEST_SAVED || needed.some(wasDenied)) return [];
    if (needed.length === 1) return { cover: only, repo, saved: approved };
    // A chain gets a suggestion of its own only if those for its commands do not add up to it.
    if (needed.every((cover) => savedAlone(cover) >= FEWEST_SAVED)) return [];
    const prefixes = needed.flatMap((cover) => (cover.type === 'prefix' ? cover.command : []));
    if (line !== undefined) return { cover: { type: 'command', command: line }, repo, saved: approved };
    const saved = needed.reduce((sum, cover) => sum + savedAlone(cover), approved);
    return { cover: { type: 'prefix', command: prefixes.join(' && ') }, repo, saved };
  });
}

interface Need {
  covers: Cover[];
  approved: number;
  /** Of a chain that prefixes do not cover, so that one grant can only name its text. */
  line?: string;
}

/** The approvals, by the grants that would have spared them. */
async function needsOf({ origin, pasts }: History, snapshot: GrantSnapshot): Promise<Map<string, Need>> {
  const needs = new Map<string, Need>();
  const isGranted = grantedAt(origin, snapshot);
  for await (const past of inSlices(pasts.filter(({ approved }) => approved > 0))) {
    const [{ content }, { parts, forPerson }] = [past, past.parts(origin)];
    if (forPerson || judgeByDenials(content, origin, snapshot)) continue;
    if (content.kind === 'command' && isGranted({ type: 'text', text: content.command })) continue;
    const needed = narrowestCovers(content, parts, isGranted);
    if (typeof needed === 'string') continue;
    const isMixed = needed.length > 1 && needed.some(({ type }) => type !== 'prefix');
    const line = isMixed && content.kind === 'command' ? content.command : undefined;
    if (line !== undefined && isOneOff({ type: 'command', command: line })) continue;
    const key = JSON.stringify(line ?? needed);
    needs.set(key, { covers: needed, line, approved: (needs.get(key)?.approved ?? 0) + past.approved });
  }
  return needs;
}

function askedIn({ content, parts }: Past, origin: Origin): Part[] {
  return content.kind === 'command'
    ? [{ type: 'text', text: content.command }, ...parts(origin).parts]
    : parts(origin).parts;
}

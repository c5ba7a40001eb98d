/**
 * Places between turns. Claude Code writes its history late, and leaves out some of what it has said. So a mark
 * names the last few entries that were heard of, and the place is before the first turn that follows them.
 */
import { z } from 'zod';
import type { Emit } from '../contract.ts';
import { Entry, wordsOf } from './formats/stored-entries.ts';

const NAMED_ENTRIES = 4;

/** Of the session's own output, and not a sub-agent's. */
const Storable = z.object({
  uuid: z.string(),
  agent_id: z.null().optional(),
  type: z.enum(['user', 'assistant']),
});
const Placed = z.object({ uuid: z.string().optional(), turnOrigin: z.string().optional() }).catch({});

export class Points {
  private latest: string[] = [];

  constructor(private readonly emit: Emit) {}

  startAfter(uuid: string | null): void {
    this.latest = uuid ? [uuid] : [];
  }

  hear(output: unknown): void {
    const { data } = Storable.safeParse(output);
    if (data) this.latest = [...this.latest, data.uuid].slice(-NAMED_ENTRIES);
  }

  report(): void {
    this.emit({ type: 'point', mark: this.latest.join(' ') || null });
  }
}

export function entriesUpTo<T>(entries: T[], mark: string): T[] {
  const places = mark
    .split(' ')
    .map((named) => entries.findIndex((json) => Placed.parse(json).uuid === named));
  const last = Math.max(...places);
  if (last < 0) throw new Error('that part of it is no longer stored');
  const end = entries.findIndex((json, index) => index > last && startsTurn(json));
  return end < 0 ? entries : entries.slice(0, end);
}

function startsTurn(json: unknown): boolean {
  const entry = Entry.safeParse(json).data;
  if (!entry || entry.isSidechain) return false;
  return Boolean(Placed.parse(json).turnOrigin || entry.subtype === 'compact_boundary' || wordsOf(entry));
}

/** What a transcript shows, in order: its items, with each run of reads, searches and fetches folded into a group. */

import { retrievalsOf, shownStatus } from '../../model/call-wording.ts';
import type { Item } from '../../model/item.ts';
import { countRetrievals } from '../../model/retrieval.ts';
import { type Line, span } from '../../terminal/styled.ts';
import type { Reading } from './reading.ts';
import { STATUS_MARKS, summaryRow } from './summary-row.ts';

export interface Group {
  kind: 'group';
  /** Just before its first member's, so that it is picked, unfolded and scrolled to like an item. */
  seq: number;
  members: readonly Item[];
  isUnfolded: boolean;
}

export type Entry = Item | Group;

export interface Entries {
  entries: readonly Entry[];
  /** The entries that stand under a group's row. */
  nested: ReadonlySet<Entry>;
}

const seqOfGroup = (first: Item) => first.seq - 0.5;

/** A folded group still shows the member that is picked, sought or unfolded, so none goes while it is being read. */
export function entriesOf(items: readonly Item[], { unfolded, picked, sought }: Reading): Entries {
  const entries: Entry[] = [];
  const nested = new Set<Entry>();
  for (let index = 0; index < items.length; ) {
    const first = items[index];
    const end = endOfRun(items, index);
    if (first && end === index + 1) entries.push(first);
    else if (first) {
      const members = items.slice(index, end);
      // A run also grows at its start, when an older page loads or an earlier call ends.
      const isUnfolded = members.some((member) => unfolded.has(seqOfGroup(member)));
      entries.push({ kind: 'group', seq: seqOfGroup(first), members, isUnfolded });
      for (const member of members) {
        const { seq } = member;
        if (!isUnfolded && !unfolded.has(seq) && seq !== picked && seq !== sought) continue;
        entries.push(member);
        nested.add(member);
      }
    }
    index = end;
  }
  return { entries, nested };
}

/** Models think between any two calls, so a thought does not end a run. */
function endOfRun(items: readonly Item[], start: number): number {
  let end = start + 1;
  for (let index = start; index < items.length; index += 1) {
    const item = items[index];
    if (item && retrievalsOf(item).length > 0 && shownStatus(item) === 'done') end = index + 1;
    else if (index === start || item?.kind !== 'reasoning' || item.isNote) break;
  }
  return end;
}

export function itemsIn(entry: Entry): readonly Item[] {
  return entry.kind === 'group' ? entry.members : [entry];
}

export function isUnfolded(entry: Entry, { unfolded }: Reading): boolean {
  return entry.kind === 'group' ? entry.isUnfolded : unfolded.has(entry.seq);
}

/** Folding a group folds all that is in it. */
export function toggled(entry: Entry, reading: Reading): ReadonlySet<number> {
  const unfolded = new Set(reading.unfolded);
  if (!isUnfolded(entry, reading)) return unfolded.add(entry.seq);
  for (const item of itemsIn(entry)) {
    unfolded.delete(item.seq);
    if (entry.kind === 'group') unfolded.delete(seqOfGroup(item));
  }
  return unfolded;
}

/** A group is a new object in every frame. Its row is kept by its last member, so that it is not painted again. */
const rows = new WeakMap<Item, { key: string; lines: readonly Line[] }>();

export function groupLines({ seq, members, isUnfolded }: Group, width: number): readonly Line[] {
  const last = members.at(-1);
  const key = `${seq} ${members.length} ${isUnfolded} ${width}`;
  const known = last && rows.get(last);
  if (known?.key === key) return known.lines;
  const title = [STATUS_MARKS.done, span(countRetrievals(members.flatMap(retrievalsOf)))];
  const lines = [summaryRow({ title, unfolded: isUnfolded }, width)];
  if (last) rows.set(last, { key, lines });
  return lines;
}

/** What a transcript shows, in order: its items, with each run of reads, searches and fetches folded into a group, and rows for its turns. */

import { retrievalsOf, shownStatus } from '../../model/call-wording.ts';
import type { Item } from '../../model/item.ts';
import type { PastTurn } from '../../model/past-turn.ts';
import { countRetrievals } from '../../model/retrieval.ts';
import { stretchesOf } from '../../model/stretches.ts';
import { type Line, span } from '../../terminal/styled.ts';
import type { Reading } from './reading.ts';
import { STATUS_MARKS, summaryRow } from './summary-row.ts';

export interface RetrievalGroup {
  kind: 'group';
  /** Just before its first member's, so that it is picked, unfolded and scrolled to like an item. */
  seq: number;
  members: readonly Item[];
  isUnfolded: boolean;
}

/** A turn that the agent no longer remembers, folded to a row. */
export interface RewoundTurn extends Omit<RetrievalGroup, 'kind'> {
  kind: 'rewound';
  turn: PastTurn;
}

/** The files that a turn changed, after its last item. */
export interface TurnChanges {
  kind: 'changes';
  seq: number;
  turn: PastTurn;
  isUnfolded: boolean;
}

export type Entry = Item | RetrievalGroup | RewoundTurn | TurnChanges;

export interface Entries {
  entries: Entry[];
  /** The entries that stand under a group's row, and those under a rewound turn's. */
  nested: Set<Entry>;
  rewound: Set<Entry>;
}

/** Between two items stand, in this order: the changes of one turn, the row of the next, and a group's. */
const OFFSETS = { changes: 0.125, rewound: -0.75, group: -0.5 };

export function entriesOf(
  items: readonly Item[],
  turns: ReadonlyMap<string, PastTurn>,
  reading: Reading,
): Entries {
  const all: Entries = { entries: [], nested: new Set(), rewound: new Set() };
  for (const { turn, items: own } of stretchesOf(items, turns)) {
    if (turn?.rewound && turn.rewound !== 'files') addRewound(all, turn, own, reading);
    else addItems(all, own, reading);
    if (turn && turn.rewound !== 'both') addChanges(all, turn, own, reading);
  }
  return all;
}

/** A fold also grows at its start, when an older page loads or an earlier call ends. */
function foldOf(kind: 'group' | 'rewound', members: readonly Item[], { unfolded }: Reading) {
  const isUnfolded = members.some(({ seq }) => unfolded.has(seq + OFFSETS[kind]));
  return { seq: (members[0]?.seq ?? 0) + OFFSETS[kind], members, isUnfolded };
}

/** What is folded still shows the member that is picked, sought or unfolded, so none goes while it is being read. */
function isBeingRead({ seq }: Item, { unfolded, picked, sought }: Reading): boolean {
  return unfolded.has(seq) || seq === picked || seq === sought;
}

function addItems({ entries, nested }: Entries, items: readonly Item[], reading: Reading): void {
  for (let index = 0; index < items.length; ) {
    const first = items[index];
    const end = endOfRun(items, index);
    if (first && end === index + 1) entries.push(first);
    else {
      const group: RetrievalGroup = { kind: 'group', ...foldOf('group', items.slice(index, end), reading) };
      entries.push(group);
      for (const member of group.members) {
        if (!group.isUnfolded && !isBeingRead(member, reading)) continue;
        entries.push(member);
        nested.add(member);
      }
    }
    index = end;
  }
}

function addRewound(all: Entries, turn: PastTurn, items: readonly Item[], reading: Reading): void {
  const fold: RewoundTurn = { kind: 'rewound', turn, ...foldOf('rewound', items, reading) };
  const start = all.entries.push(fold);
  if (fold.isUnfolded) addItems(all, items, reading);
  else all.entries.push(...items.filter((item) => isBeingRead(item, reading)));
  if (fold.isUnfolded && turn.rewound === 'both') addChanges(all, turn, items, reading);
  for (const entry of all.entries.slice(start)) all.rewound.add(entry);
}

function addChanges({ entries }: Entries, turn: PastTurn, items: readonly Item[], reading: Reading): void {
  if (turn.isRunning || (turn.fileCount === 0 && turn.rewound !== 'files')) return;
  const seq = (items.at(-1)?.seq ?? 0) + OFFSETS.changes;
  entries.push({ kind: 'changes', seq, turn, isUnfolded: reading.unfolded.has(seq) });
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
  if (entry.kind === 'changes') return [];
  return 'members' in entry ? entry.members : [entry];
}

export function isUnfolded(entry: Entry, { unfolded }: Reading): boolean {
  return 'isUnfolded' in entry ? entry.isUnfolded : unfolded.has(entry.seq);
}

/** Folding a group folds all that is in it. */
export function toggled(entry: Entry, reading: Reading): ReadonlySet<number> {
  const unfolded = new Set(reading.unfolded);
  if (!isUnfolded(entry, reading)) return unfolded.add(entry.seq);
  unfolded.delete(entry.seq);
  for (const { seq } of itemsIn(entry)) {
    unfolded.delete(seq);
    if ('members' in entry) unfolded.delete(seq + OFFSETS[entry.kind]);
  }
  return unfolded;
}

/** A group is a new object in every frame. Its row is kept by its last member, so that it is not painted again. */
const rows = new WeakMap<Item, { key: string; lines: readonly Line[] }>();

export function groupLines({ seq, members, isUnfolded }: RetrievalGroup, width: number): readonly Line[] {
  const last = members.at(-1);
  const key = `${seq} ${members.length} ${isUnfolded} ${width}`;
  const known = last && rows.get(last);
  if (known?.key === key) return known.lines;
  const title = [STATUS_MARKS.done, span(countRetrievals(members.flatMap(retrievalsOf)))];
  const lines = [summaryRow({ title, unfolded: isUnfolded }, width)];
  if (last) rows.set(last, { key, lines });
  return lines;
}

/** A transcript as rows to scroll through. It needs no scene, so it can be kept for as long as its values stay the same. */

import type { Item } from '../../model/item.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { PastTurn } from '../../model/past-turn.ts';
import { awaitsDecision } from '../inbox/inbox.ts';
import { type Entry, entriesOf, groupLines } from '../transcript/entries.ts';
import { itemLines } from '../transcript/item-lines.ts';
import type { Reading } from '../transcript/reading.ts';
import type { Scrollable } from '../transcript/scroll.ts';
import { asRewound, turnLines } from '../transcript/turn-lines.ts';

interface Shown {
  record: SessionRecord | undefined;
  items: readonly Item[];
  turns: ReadonlyMap<string, PastTurn>;
  reading: Reading;
  width: number;
  height: number;
  /** These two matter only to an item that is unfolded. */
  query?: string;
  pagerKey?: string;
}

/** Its `items` are what is shown, so their indexes are not those of the transcript's. */
export type Content = Scrollable & { items: readonly Entry[] };

/** These mostly take one row, and read best as a block. */
const TOOL_CALLS: ReadonlySet<Entry['kind']> = new Set(['group', 'command', 'edit', 'tool', 'subagent']);

export function contentFor(shown: Shown): Content {
  const { record, reading, height, query = '', pagerKey = '' } = shown;
  const { entries: items, nested, rewound } = entriesOf(shown.items, shown.turns, reading);
  const cwd = record?.session.cwd ?? '';
  const layOut = (item: Entry, width: number) => {
    if (item.kind === 'rewound' || item.kind === 'changes') return turnLines(item, width);
    if (item.kind === 'group') return groupLines(item, width);
    const isUnfolded = reading.unfolded.has(item.seq);
    const waiting = awaitsDecision(item, record?.requests ?? []);
    return itemLines(item, {
      width,
      cwd,
      unfolded: isUnfolded,
      waiting,
      nested: nested.has(item),
      query: isUnfolded ? query : '',
      pagerKey: isUnfolded ? pagerKey : '',
    });
  };
  const linesOf = (index: number) => {
    const item = items[index];
    if (!item) return [];
    const { width } = shown;
    return rewound.has(item) ? asRewound(width, (room) => layOut(item, room)) : layOut(item, width);
  };
  const isCall = (entry?: Entry) => entry !== undefined && (TOOL_CALLS.has(entry.kind) || nested.has(entry));
  const isSpaced = (index: number) =>
    index < items.length - 1 && !(isCall(items[index]) && isCall(items[index + 1]));
  return { items, height, linesOf, isSpaced };
}

/** The transcript in a pane, and moving about in it. */

import type { PastTurn } from '../../model/past-turn.ts';
import { searchTerms } from '../../model/search.ts';
import { stretchesOf } from '../../model/stretches.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { keyOf } from '../core/lookup.ts';
import { oncePer } from '../core/memo.ts';
import { type Entry, itemsIn, toggled } from '../transcript/entries.ts';
import type { Reading } from '../transcript/reading.ts';
import { anchorAt, hiddenRows, indexOfSeq, windowAt } from '../transcript/scroll.ts';
import { NO_TURNS, turnsOf } from '../turns/known-turns.ts';
import { contentFor } from './content.ts';
import { type Pane, transcriptOf } from './pane.ts';
import { paneLayout } from './pane-layout.ts';

/** A pane's new place, for whoever keeps its state. For the main pane it is a `Change` as it is. */
export type Moved = { reading?: Reading };

const QUERY_LENGTH = 200;

/** The words of a typed search, in the one spelling by which searches are told apart. */
export function toQuery(typed: string): string {
  return searchTerms(typed.slice(0, QUERY_LENGTH)).join(' ');
}

export const queryOf = oncePer(({ reading }: Pane) =>
  reading.search ? toQuery(editorText(reading.search.editor)) : '',
);

export const termsOf = oncePer((pane: Pane) => searchTerms(queryOf(pane)));

/** A sub-agent's transcript is not cut into turns. */
function turnsIn({ scene, record, reading }: Pane): ReadonlyMap<string, PastTurn> {
  return (record && !reading.subagent ? turnsOf(scene.view, record.session.id) : NO_TURNS).byId;
}

export const contentOf = oncePer((pane: Pane) => {
  const { scene, record, reading } = pane;
  const { width, transcriptRows: height } = paneLayout(pane);
  const items = transcriptOf(pane)?.items ?? [];
  const pagerKey = keyOf(scene, 'transcript.page');
  return contentFor({
    record,
    items,
    turns: turnsIn(pane),
    reading,
    width,
    height,
    query: queryOf(pane),
    pagerKey,
  });
});

export const transcriptWindow = oncePer((pane: Pane) => windowAt(contentOf(pane), pane.reading.anchor));

export function pickedItem(pane: Pane): Entry | undefined {
  const { picked } = pane.reading;
  const item = picked === null ? undefined : contentOf(pane).items[indexOfSeq(contentOf(pane), picked)];
  return item?.seq === picked ? item : undefined;
}

/** The turn that the picked entry belongs to, unless nothing of that is left to take back. */
export function turnOfPicked(pane: Pane): PastTurn | undefined {
  const entry = pickedItem(pane);
  if (!entry) return undefined;
  const [item] = itemsIn(entry);
  const stretches = item ? stretchesOf(transcriptOf(pane)?.items ?? [], turnsIn(pane)) : [];
  const turn =
    entry.kind === 'changes' ? entry.turn : stretches.find(({ items }) => item && items.includes(item))?.turn;
  return turn?.rewound === 'both' ? undefined : turn;
}

export function withReading({ reading }: Pane, fields: Partial<Reading>): Moved {
  return { reading: { ...reading, ...fields } };
}

/** Reaching the end follows it again. An item that leaves the window is no longer picked. */
export function scrollBy(pane: Pane, rows: number): Moved {
  const content = contentOf(pane);
  const anchor = anchorAt(content, transcriptWindow(pane).top, rows);
  const window = windowAt(content, anchor);
  if (window.atEnd) return withReading(pane, { anchor: null, picked: null });
  const { picked } = pane.reading;
  const isInSight = window.rows.some(({ index }) => content.items[index]?.seq === picked);
  return withReading(pane, { anchor, picked: isInSight ? picked : null });
}

/** Goes to the next item, but first through the rest of a tall one. Past the last, it follows the end. */
export function pickNext(pane: Pane, direction: -1 | 1): Moved {
  const content = contentOf(pane);
  const window = transcriptWindow(pane);
  const pick = (index: number, rows: number) =>
    withReading(pane, {
      picked: content.items[index]?.seq ?? null,
      anchor: anchorAt(content, window.top, rows),
    });
  const followEnd = withReading(pane, { anchor: null, picked: null });

  const inSight = window.rows.filter(({ text }) => text !== null);
  const current = inSight.find(({ index }) => content.items[index]?.seq === pane.reading.picked)?.index;
  if (current === undefined) {
    if (direction > 0 && window.atEnd) return followEnd;
    const nearest = inSight.at(direction < 0 ? -1 : 0);
    return nearest ? pick(nearest.index, 0) : scrollBy(pane, direction);
  }

  let target = current;
  if (hiddenRows(content, window, current, direction) === 0) {
    do target += direction;
    while (content.items[target] && content.linesOf(target).length === 0);
  }
  if (!content.items[target]) return direction > 0 ? followEnd : {};
  const stride = Math.max(2, Math.floor(content.height / 2));
  return pick(target, direction * Math.min(stride, hiddenRows(content, window, target, direction)));
}

/** Shows as much of the item as fits afterwards, from its first row. */
export function toggleFold(pane: Pane, entry: Entry): Moved {
  const { seq } = entry;
  const unfolded = toggled(entry, pane.reading);
  const index = indexOfSeq(contentOf(pane), seq);
  const { rows, top } = transcriptWindow(pane);
  const rowsAbove = rows.filter((row) => row.index < index).length;
  const content = contentOf({ ...pane, ...withReading(pane, { unfolded }) });
  const memberRows = 'members' in entry && !entry.isUnfolded ? entry.members.length : 0;
  const overflow = Math.max(0, rowsAbove + content.linesOf(index).length + memberRows - content.height);
  const anchor = rowsAbove === 0 ? { seq, line: 0 } : anchorAt(content, top, Math.min(rowsAbove, overflow));
  return withReading(pane, { unfolded, anchor });
}

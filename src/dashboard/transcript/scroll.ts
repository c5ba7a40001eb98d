/**
 * Scrolls a transcript without knowing its height. Every function starts from one item and walks
 * no further than a window, so only the items in sight are ever laid out.
 */

import type { Line } from '../../terminal/styled.ts';

/** The top row of the window. It names an item, so it holds while text arrives and older items load. */
export interface Anchor {
  seq: number;
  line: number;
}

/** Before every item, however many are still to load. */
export const START: Anchor = { seq: Number.NEGATIVE_INFINITY, line: 0 };

export interface Scrollable {
  items: readonly { seq: number }[];
  height: number;
  linesOf(index: number): readonly Line[];
  /** Whether an empty row follows the item. */
  isSpaced(index: number): boolean;
}

interface RowPosition {
  index: number;
  line: number;
}

interface Window {
  top: RowPosition;
  /** `text` is null for the empty row after an item. */
  rows: (RowPosition & { text: Line | null })[];
  atEnd: boolean;
}

/** A null anchor gives the end. So does one that is too near the end to fill the window. */
export function windowAt(content: Scrollable, anchor: Anchor | null): Window {
  if (anchor) {
    const index = indexOfSeq(content, anchor.seq);
    const line =
      content.items[index]?.seq === anchor.seq ? Math.min(anchor.line, sizeOf(content, index) - 1) : 0;
    const window = fill(content, { index, line: Math.max(0, line) });
    if (window.rows.length === content.height) return window;
  }
  return fill(content, shift(content, { index: content.items.length, line: 0 }, -content.height));
}

/** The anchor that lies so many rows below `place`. */
export function anchorAt(content: Scrollable, place: RowPosition, rows = 0): Anchor | null {
  const { index, line } = shift(content, place, rows);
  const item = content.items[index];
  return item ? { seq: item.seq, line } : null;
}

/** How many rows of an item are out of sight in one direction. It must be in the window or next to it. */
export function hiddenRows(
  content: Scrollable,
  { top, rows }: Window,
  index: number,
  direction: -1 | 1,
): number {
  const edge = direction < 0 ? top : (rows.at(-1) ?? top);
  if ((index - edge.index) * direction < 0) return 0;
  const length = content.linesOf(index).length;
  if (direction < 0) return index === edge.index ? edge.line : top.line + sizeOf(content, index);
  if (index === edge.index) return Math.max(0, length - edge.line - 1);
  return sizeOf(content, edge.index) - edge.line - 1 + length;
}

/** The first item at or after `seq`. */
export function indexOfSeq({ items }: Scrollable, seq: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.seq ?? seq) < seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sizeOf(content: Scrollable, index: number): number {
  const { length } = content.linesOf(index);
  return length > 0 && content.isSpaced(index) ? length + 1 : length;
}

function shift(content: Scrollable, from: RowPosition, rows: number): RowPosition {
  let { index } = from;
  let line = from.line + rows;
  while (line < 0 && index > 0) {
    index -= 1;
    line += sizeOf(content, index);
  }
  while (index < content.items.length && line >= sizeOf(content, index)) {
    line -= sizeOf(content, index);
    index += 1;
  }
  return { index, line: Math.max(0, line) };
}

function fill(content: Scrollable, top: RowPosition): Window {
  const rows: Window['rows'] = [];
  for (let { index, line } = top; index < content.items.length; index += 1, line = 0) {
    const lines = content.linesOf(index);
    for (const size = sizeOf(content, index); line < size; line += 1) {
      if (rows.length === content.height) return { top, rows, atEnd: false };
      rows.push({ index, line, text: lines[line] ?? null });
    }
  }
  return { top, rows, atEnd: true };
}

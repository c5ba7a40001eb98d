/**
 * Scrolls a transcript without knowing its height. Every function starts from one item and walks
 * no further than a window, so only the items in sight are ever laid out.
 */
import type { Line } from '../../terminal/styled.ts';

/** The top row of the window. It names an item, so it holds while text arrives and older pages load. */
export interface Anchor {
  seq: number;
  line: number;
}

/** Before every item, however many pages are still to load. */
export const START: Anchor = { seq: Number.NEGATIVE_INFINITY, line: 0 };

export interface Sheet {
  items: readonly { seq: number }[];
  height: number;
  linesOf(index: number): readonly Line[];
  /** Whether an empty row follows the item. */
  isSpaced(index: number): boolean;
}

export interface Place {
  index: number;
  line: number;
}

export interface Window {
  top: Place;
  /** `text` is null for the empty row after an item. */
  rows: (Place & { text: Line | null })[];
  atEnd: boolean;
}

/** A null anchor gives the end. So does one that is too near the end to fill the window. */
export function windowAt(sheet: Sheet, anchor: Anchor | null): Window {
  if (anchor) {
    const index = indexOfSeq(sheet, anchor.seq);
    const line = sheet.items[index]?.seq === anchor.seq ? Math.min(anchor.line, sizeOf(sheet, index) - 1) : 0;
    const window = fill(sheet, { index, line: Math.max(0, line) });
    if (window.rows.length === sheet.height) return window;
  }
  return fill(sheet, shift(sheet, { index: sheet.items.length, line: 0 }, -sheet.height));
}

/** The anchor that lies so many rows below `place`. */
export function anchorAt(sheet: Sheet, place: Place, rows = 0): Anchor | null {
  const { index, line } = shift(sheet, place, rows);
  const item = sheet.items[index];
  return item ? { seq: item.seq, line } : null;
}

/** How many rows of an item are out of sight in one direction. It must be in the window or next to it. */
export function hiddenRows(sheet: Sheet, { top, rows }: Window, index: number, direction: -1 | 1): number {
  const edge = direction < 0 ? top : (rows.at(-1) ?? top);
  if ((index - edge.index) * direction < 0) return 0;
  const length = sheet.linesOf(index).length;
  if (direction < 0) return index === edge.index ? edge.line : top.line + sizeOf(sheet, index);
  if (index === edge.index) return Math.max(0, length - edge.line - 1);
  return sizeOf(sheet, edge.index) - edge.line - 1 + length;
}

/** The first item at or after `seq`. */
export function indexOfSeq({ items }: Sheet, seq: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.seq ?? seq) < seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sizeOf(sheet: Sheet, index: number): number {
  const { length } = sheet.linesOf(index);
  return length > 0 && sheet.isSpaced(index) ? length + 1 : length;
}

function shift(sheet: Sheet, from: Place, rows: number): Place {
  let { index } = from;
  let line = from.line + rows;
  while (line < 0 && index > 0) {
    index -= 1;
    line += sizeOf(sheet, index);
  }
  while (index < sheet.items.length && line >= sizeOf(sheet, index)) {
    line -= sizeOf(sheet, index);
    index += 1;
  }
  return { index, line: Math.max(0, line) };
}

function fill(sheet: Sheet, top: Place): Window {
  const rows: Window['rows'] = [];
  for (let { index, line } = top; index < sheet.items.length; index += 1, line = 0) {
    const lines = sheet.linesOf(index);
    for (const size = sizeOf(sheet, index); line < size; line += 1) {
      if (rows.length === sheet.height) return { top, rows, atEnd: false };
      rows.push({ index, line, text: lines[line] ?? null });
    }
  }
  return { top, rows, atEnd: true };
}

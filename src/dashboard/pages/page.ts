/** Rows that take the body of the window, cut to it under a head that stays. */

import { plural } from '../../model/format.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { marker } from '../indent.ts';
import { clamp } from '../steps.ts';
import { theme } from '../theme.ts';

export interface Page extends Scrolled {
  lines: Line[];
}

/** The same as text side by side: the help, or the usage. */
export interface ColumnsPage extends Scrolled {
  columns: Line[][];
  width: number;
}

export interface Scrolled {
  /** Rows out of sight. */
  top: number;
  below: number;
  /** How many rows are in sight at a time. */
  height: number;
}

/** Text that scrolls. If it does not fit, the last row counts what is left. */
export function textPage(head: Line[], rows: Line[], scroll: number, body: number): Page {
  const room = Math.max(0, body - head.length);
  const marksClipping = rows.length > room && room > 1;
  const height = marksClipping ? room - 1 : room;
  const top = clamp(scroll, 0, rows.length - height);
  const below = Math.max(0, rows.length - top - height);
  const mark =
    below > 0
      ? span(`↓ ${plural(below, 'more line')}`, theme.attention)
      : span(`↑ ${plural(top, 'line')} above`, theme.quiet);
  const lines = [...head, ...rows.slice(top, top + height), ...(marksClipping ? [[mark]] : [])];
  return { lines: lines.slice(0, body), top, below, height };
}

/** Entries under a cursor, a windowful at a time. Only those in sight are laid out. */
export function listPage<T>(
  head: Line[],
  { entries, index, rowsEach }: { entries: readonly T[]; index: number; rowsEach: number },
  rowsOf: (entry: T) => Line[],
  body: number,
): Page {
  const height = Math.max(1, Math.floor((body - head.length) / rowsEach));
  const top = index - (index % height);
  const shown = entries.slice(top, top + height);
  const rows = shown.flatMap((entry, place) =>
    rowsOf(entry).map((row, line) => [marker(top + place === index && line === 0), ...row]),
  );
  return {
    lines: [...head, ...rows].slice(0, body),
    top,
    below: entries.length - top - shown.length,
    height,
  };
}

/** The first row in sight after scrolling by so many. */
export function scrolledBy({ top, below }: Scrolled, rows: number): number {
  return clamp(top + rows, 0, top + below);
}

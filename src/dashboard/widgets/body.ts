/** Rows that take the body of the window, cut to it under a head that stays. */

import { plural } from '../../model/format.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { bodyOf, type Scrolled } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { marker } from './indent.ts';
import { theme } from './theme.ts';

export interface TextBody extends Scrolled {
  lines: Line[];
}

/** Text that scrolls. If it does not fit, the last row counts what is left. */
export function textBody(head: Line[], rows: Line[], scroll: number, body: number): TextBody {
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
export function listBody<T>(
  head: Line[],
  { entries, index, rowsEach }: { entries: readonly T[]; index: number; rowsEach: number },
  rowsOf: (entry: T) => Line[],
  body: number,
): TextBody {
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

/** The first row of the body that is in sight after scrolling by so many. */
export function scrolledBy(scene: Scene, rows: number): number {
  const { top = 0, below = 0 } = bodyOf(scene) ?? {};
  return clamp(top + rows, 0, top + below);
}

/** A blank row between parts, where there is one to spare. */
export function gapIn(height: number): Line[] {
  return height >= 16 ? [[]] : [];
}

export function gapOf(scene: Scene): Line[] {
  return gapIn(layoutOf(scene).body);
}

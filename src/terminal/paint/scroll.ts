import type { Cells } from './cells.ts';
import { blankRow, type Grid } from './grid.ts';

/** Rows `top` to `bottom`, inclusive, move up by `lines`, or down if that is negative. */
export interface Scroll {
  top: number;
  bottom: number;
  lines: number;
}

/** Rows are matched in pieces of this many cells, because the pane beside a scrolling one stays put. */
const TILE = 16;

/** The movement that most of the changed text seems to have made. Only a guess: the caller weighs it. */
export function guessScroll(before: Grid, after: Grid): Scroll | null {
  const candidates = new Map<number, { votes: number; first: number; last: number }>();
  const columns = after[0]?.glyphs.length ?? 0;
  for (let x = 0; x < columns; x += TILE) {
    const oldTiles = before.map((row) => hashTile(row, x));
    for (const [y, row] of after.entries()) {
      const tile = hashTile(row, x);
      const source = oldTiles.indexOf(tile);
      const isTelling = tile !== 0 && source >= 0 && source !== y && source === oldTiles.lastIndexOf(tile);
      if (!isTelling) continue;
      const { votes = 0, first = y, last = y } = candidates.get(source - y) ?? {};
      candidates.set(source - y, { votes: votes + 1, first: Math.min(first, y), last: Math.max(last, y) });
    }
  }
  const [best] = [...candidates].sort(([, a], [, b]) => b.votes - a.votes);
  if (!best) return null;
  const [lines, { first, last }] = best;
  return { top: Math.min(first, first + lines), bottom: Math.max(last, last + lines), lines };
}

/** Zero for a blank tile. */
function hashTile({ glyphs, pens }: Cells, start: number): number {
  let hash = 0;
  const end = Math.min(start + TILE, glyphs.length);
  for (let x = start; x < end; x++) {
    hash = (Math.imul(hash, 31) + (glyphs[x]?.charCodeAt(0) || 0) - 32 + (pens[x] ?? 0)) | 0;
  }
  return hash;
}

/** What the screen holds after the scroll. It shares its rows with `grid`. */
export function scrolled(grid: Grid, { top, bottom, lines }: Scroll): Grid {
  const blank = blankRow(grid[0]?.glyphs.length ?? 0);
  const isInside = (y: number) => y >= top && y <= bottom;
  return grid.map((row, y) => {
    if (!isInside(y)) return row;
    return isInside(y + lines) ? (grid[y + lines] ?? blank) : blank;
  });
}

/** Deletes or inserts lines, which more terminals know than scrolling, and which spares the scrollback. */
export function scrollSequence({ top, bottom, lines }: Scroll): string {
  const move = lines > 0 ? `\x1b[${lines}M` : `\x1b[${-lines}L`;
  return `\x1b[${top + 1};${bottom + 1}r\x1b[${top + 1}H${move}\x1b[r`;
}

import type { Size } from '../terminal.ts';
import { type Cells, CONTINUED, cellsOf } from './cells.ts';
import type { Stroke } from './output.ts';
import { PLAIN } from './pen.ts';

/** The rows of a screen, all of one length. No wide glyph in it is ever cut in half. */
export type Grid = Cells[];

export function blankRow(columns: number): Cells {
  return { glyphs: new Array<string>(columns).fill(' '), pens: new Array<number>(columns).fill(PLAIN) };
}

/** Cells that land on one row, from column `x` on, and show between `from` and `to`. */
interface Segment {
  cells: Cells;
  x: number;
  from: number;
  to: number;
}

/** A painted grid, with what each row was painted from. Neither changes afterwards. */
export interface Frame {
  grid: Grid;
  segments: Segment[][];
}

/** A row that comes out as in the frame before is the same object, so that nothing needs to look at it again. */
export function paintFrame(size: Size, strokes: readonly Stroke[], before?: Frame): Frame {
  const segments = Array.from({ length: size.rows }, (): Segment[] => []);
  for (const stroke of strokes) addSegments(segments, stroke, size.columns);
  const grid = segments.map((row, y) => {
    const old = before?.grid[y];
    return old && areSame(row, before.segments[y]) ? old : paintRow(row, size.columns);
  });
  return { grid, segments };
}

function addSegments(rows: Segment[][], { x, y, text, transformers, clip }: Stroke, columns: number): void {
  cellsOf(text).forEach((line, index) => {
    const row = rows[y + index];
    if (!row || y + index < clip.y1 || y + index >= clip.y2) return;
    let transformed = line.source;
    for (const transform of transformers) transformed = transform(transformed, index);
    const cells = transformed === line.source ? line : (cellsOf(transformed)[0] ?? line);
    const from = Math.max(x, clip.x1, 0);
    const to = Math.min(x + cells.glyphs.length, clip.x2, columns);
    if (from < to) row.push({ cells, x, from, to });
  });
}

function areSame(segments: Segment[], others: Segment[] | undefined): boolean {
  if (segments.length !== others?.length) return false;
  return segments.every(({ cells, x, from, to }, index) => {
    const other = others[index];
    return cells === other?.cells && x === other.x && from === other.from && to === other.to;
  });
}

function paintRow(segments: Segment[], columns: number): Cells {
  const row = blankRow(columns);
  for (const { cells, x, from, to } of segments) copyCells(cells, from - x, row, from, to);
  return row;
}

function copyCells(source: Cells, start: number, row: Cells, from: number, to: number): void {
  const { glyphs, pens } = row;
  blankGlyphAcross(glyphs, from);
  blankGlyphAcross(glyphs, to);
  for (let x = from, index = start; x < to; x++, index++) {
    glyphs[x] = source.glyphs[index] ?? ' ';
    pens[x] = source.pens[index] ?? PLAIN;
  }
  for (let x = from; x < to && glyphs[x] === CONTINUED; x++) glyphs[x] = ' ';
  if (source.glyphs[start + to - from] === CONTINUED) {
    let x = to - 1;
    while (glyphs[x] === CONTINUED) glyphs[x--] = ' ';
    glyphs[x] = ' ';
  }
}

/** Turns a wide glyph into spaces, if it lies across the left edge of cell `edge`. */
function blankGlyphAcross(glyphs: string[], edge: number): void {
  if (glyphs[edge] !== CONTINUED) return;
  let x = edge;
  while (glyphs[x] === CONTINUED) x--;
  do glyphs[x++] = ' ';
  while (glyphs[x] === CONTINUED);
}

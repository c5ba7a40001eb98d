import type { Size } from '../terminal.ts';
import { type Cells, CONTINUED, cellsOf } from './cells.ts';
import type { Stroke } from './output.ts';
import { changePen, PLAIN } from './pen.ts';

/** The rows of a screen, all of one length. No wide glyph in it is ever cut in half. */
export type Grid = Cells[];

export function blankRow(columns: number): Cells {
  return { glyphs: new Array<string>(columns).fill(' '), pens: new Array<number>(columns).fill(PLAIN) };
}

export function blankGrid({ columns, rows }: Size): Grid {
  return Array.from({ length: rows }, () => blankRow(columns));
}

/** Replaces all that the grid holds with one frame. */
export function paintGrid(grid: Grid, strokes: readonly Stroke[]): void {
  for (const { glyphs, pens } of grid) {
    glyphs.fill(' ');
    pens.fill(PLAIN);
  }
  for (const stroke of strokes) paintStroke(grid, stroke);
}

function paintStroke(grid: Grid, { x, y, text, transformers, clip }: Stroke): void {
  const lines = cellsOf(text);
  for (const [index, line] of lines.entries()) {
    const row = grid[y + index];
    if (!row || y + index < clip.y1 || y + index >= clip.y2) continue;
    let cells = line;
    if (transformers.length > 0) {
      const source = lines.length === 1 ? text : cellsToAnsi(line);
      const transformed = transformers.reduce((result, transform) => transform(result, index), source);
      if (transformed !== source) cells = cellsOf(transformed)[0] ?? line;
    }
    const from = Math.max(x, clip.x1, 0);
    const to = Math.min(x + cells.glyphs.length, clip.x2, row.glyphs.length);
    if (from < to) copyCells(cells, from - x, row, from, to);
  }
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

export function cellsToAnsi({ glyphs, pens }: Cells): string {
  const styled = glyphs.map((glyph, x) => changePen(pens[x - 1] ?? PLAIN, pens[x] ?? PLAIN) + glyph);
  return styled.join('') + changePen(pens.at(-1) ?? PLAIN, PLAIN);
}

import { graphemes, isNarrow, textWidth } from '../width.ts';
import { applySgr, type Pen, PLAIN } from './pen.ts';
import sanitize, { splitAtSgr } from './sanitize.ts';

/** A run of cells. A wide glyph is followed by a `CONTINUED` for each further cell that it covers. */
export interface Cells {
  glyphs: string[];
  pens: Pen[];
}

export const CONTINUED = '';

/** Controls, and formatting characters that stand alone. */
const INVISIBLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]|^\p{Default_Ignorable_Code_Point}/u;
const MARKS = /^\p{Mn}+$/u;
/** The cache holds two generations of at most this many characters: a few screens' worth. */
const GENERATION_SIZE = 32 * 1024;

let young = new Map<string, Cells[]>();
let old = young;
let youngSize = 0;

/** The rows of cells for text with SGR sequences. No control character gets into a cell. */
export function cellsOf(text: string): readonly Cells[] {
  const known = young.get(text);
  if (known) return known;
  const rows = old.get(text) ?? parse(text);
  youngSize += text.length + 16;
  if (youngSize > GENERATION_SIZE) {
    old = young;
    young = new Map();
    youngSize = text.length;
  }
  young.set(text, rows);
  return rows;
}

/** Stands in for `widest-line`, so that Ink lays text out by the very cells that get painted. */
export default function widestRow(text: string): number {
  return cellsOf(text).reduce((widest, row) => Math.max(widest, row.glyphs.length), 0);
}

function parse(text: string): Cells[] {
  let row: Cells = { glyphs: [], pens: [] };
  let pen = PLAIN;
  const rows = [row];
  for (const [index, part] of splitAtSgr(sanitize(text)).entries()) {
    if (index % 2 === 1) {
      pen = applySgr(pen, part.slice(2, -1));
      continue;
    }
    for (const [breaks, line] of part.split('\n').entries()) {
      if (breaks > 0) {
        row = { glyphs: [], pens: [] };
        rows.push(row);
      }
      append(row, line, pen);
    }
  }
  return rows;
}

function append({ glyphs, pens }: Cells, text: string, pen: Pen): void {
  if (isNarrow(text)) {
    for (let index = 0; index < text.length; index++) {
      glyphs.push(text.charAt(index));
      pens.push(pen);
    }
    return;
  }
  for (const glyph of graphemes(text)) {
    if (INVISIBLE.test(glyph)) continue;
    const width = textWidth(glyph);
    if (width === 0 && MARKS.test(glyph) && glyphs.length > 0) {
      // A change of style came between a letter and its accent.
      glyphs[glyphs.findLastIndex((base) => base !== CONTINUED)] += glyph;
    }
    for (let cell = 0; cell < width; cell++) {
      glyphs.push(cell === 0 ? glyph : CONTINUED);
      pens.push(pen);
    }
  }
}

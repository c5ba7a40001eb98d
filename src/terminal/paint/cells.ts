import { graphemes, isNarrow, textWidth } from '../width.ts';
import { applySgr, changePen, type Pen, PLAIN } from './pen.ts';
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
const GENERATION_SIZE = 48 * 1024;

/** `source` gives these cells by itself. */
type Row = Cells & { source: string };

interface Parsed {
  rows: Row[];
  width: number;
  penAtEnd: Pen;
}

let young = new Map<string, Parsed>();
let old = young;
let youngSize = 0;

/** The rows of cells for text with SGR sequences. No control character gets into a cell. */
export function cellsOf(text: string): readonly Row[] {
  return cached(text, parseText).rows;
}

/** Ink lays text out by the very cells that get painted. */
export function sizeOf(text: string): { width: number; height: number } {
  const { width, rows } = cached(text, parseText);
  return { width, height: rows.length };
}

/** Stands in for `widest-line`. */
export default function widestRow(text: string): number {
  return cached(text, parseText).width;
}

function cached(text: string, parse: (text: string) => Parsed): Parsed {
  const known = young.get(text);
  if (known) return known;
  const parsed = old.get(text) ?? parse(text);
  youngSize += text.length + 16;
  if (youngSize > GENERATION_SIZE) {
    old = young;
    young = new Map();
    youngSize = text.length;
  }
  young.set(text, parsed);
  return parsed;
}

/** Of a text that has grown or scrolled, the rows that were there before keep their cells. */
function parseText(text: string): Parsed {
  const parsed: Parsed = { rows: [], width: 0, penAtEnd: PLAIN };
  for (const line of sanitize(text).split('\n')) {
    const row = cached(changePen(PLAIN, parsed.penAtEnd) + line, parseRow);
    parsed.rows.push(...row.rows);
    parsed.width = Math.max(parsed.width, row.width);
    parsed.penAtEnd = row.penAtEnd;
  }
  return parsed;
}

function parseRow(source: string): Parsed {
  const row: Row = { glyphs: [], pens: [], source };
  let pen = PLAIN;
  for (const [index, part] of splitAtSgr(source).entries()) {
    if (index % 2 === 1) pen = applySgr(pen, part.slice(2, -1));
    else append(row, part, pen);
  }
  return { rows: [row], width: row.glyphs.length, penAtEnd: pen };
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

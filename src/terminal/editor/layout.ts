import { clean, reveal } from '../clean.ts';
import { type Line, type Span, type Style, span } from '../styled.ts';
import { graphemes, textWidth } from '../width.ts';
import { truncate } from '../wrap.ts';
import { type Content, describePaste, FOLD } from './content.ts';

/** As much of an editor as shows. */
interface Draft {
  readonly content: Content;
  readonly cursor: number;
}

/** One place where the cursor can stand, and what is drawn there. */
interface Cell {
  offset: number;
  shown: Span;
  width: number;
}

export interface EditorLayout {
  lines: Line[];
  /** Always inside the width: a full row is followed by an empty one for the cursor. */
  cursor: { x: number; y: number };
}

const STAND_IN: Style = { dim: true };

/** Wraps between words. With `secret`, every character is drawn as a dot. */
export function layoutEditor(editor: Draft, width: number, { secret = false } = {}): EditorLayout {
  const rows = breakRows(editor.content, Math.max(1, width), secret);
  return {
    lines: rows.map((row) => truncate(joinCells(row), width)),
    cursor: locate(rows, editor.cursor),
  };
}

/** The place one row up or down that is nearest to `column`, or to the cursor's own. Null if there is no such row. */
export function stepRow(
  editor: Draft,
  step: -1 | 1,
  width: number,
  column: number | null,
): { cursor: number; column: number } | null {
  const rows = breakRows(editor.content, Math.max(1, width), false);
  const { x, y } = locate(rows, editor.cursor);
  const wanted = column ?? x;
  let cursor: number | null = null;
  let used = 0;
  for (const cell of rows[y + step] ?? []) {
    if (used > wanted) break;
    cursor = cell.offset;
    used += cell.width;
  }
  return cursor === null ? null : { cursor, column: wanted };
}

function breakRows({ text, pastes }: Content, width: number, secret: boolean): Cell[][] {
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  let used = 0;
  let wordStart = 0;
  let offset = 0;
  let folds = 0;

  for (const grapheme of graphemes(`${text}\n`)) {
    const shown =
      grapheme === FOLD ? span(describePaste(pastes[folds++] ?? ''), STAND_IN) : show(grapheme, secret);
    // Even a line's end needs a cell, for the cursor.
    const cell = { offset, shown, width: grapheme === '\n' ? 1 : textWidth(shown.text) };
    while (row.length > 0 && used + Math.max(1, cell.width) > width) {
      const carried = wordStart > 0 ? row.splice(wordStart) : [];
      rows.push(row);
      row = carried;
      used = rowWidth(carried);
      wordStart = 0;
    }
    row.push(cell);
    used += cell.width;
    offset += grapheme.length;
    if (shown.text === ' ' || cell.width > 1) wordStart = row.length;
    if (grapheme === '\n') {
      rows.push(row);
      row = [];
      used = 0;
      wordStart = 0;
    }
  }
  return rows;
}

function show(grapheme: string, secret: boolean): Span {
  if (grapheme === '\n') return span('');
  if (secret) return span('•');
  const cleaned = clean(grapheme);
  return cleaned === grapheme || grapheme === '\t' ? span(cleaned) : span(reveal(grapheme), STAND_IN);
}

function locate(rows: Cell[][], cursor: number): { x: number; y: number } {
  const y = rows.findLastIndex(([first]) => first && first.offset <= cursor);
  return { x: rowWidth(rows[y]?.filter(({ offset }) => offset < cursor) ?? []), y };
}

function rowWidth(cells: Cell[]): number {
  return cells.reduce((sum, { width }) => sum + width, 0);
}

function joinCells(cells: Cell[]): Line {
  const spans: Span[] = [];
  for (const { shown } of cells) {
    const last = spans.at(-1);
    if (last && last.style === shown.style) last.text += shown.text;
    else if (shown.text !== '') spans.push({ ...shown });
  }
  return spans;
}

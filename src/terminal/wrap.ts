import { type Line, plainText, type Span, span } from './styled.ts';
import { graphemes, textWidth } from './width.ts';

const ELLIPSIS = '…';
/** No row may start with one of these. */
const CLOSING_PUNCTUATION = /^[、。，．：；！？）」』】]/;

/** The part of a text that one row shows, as string offsets. */
interface Row {
  start: number;
  end: number;
}

export function lineWidth(line: Line): number {
  return textWidth(plainText(line));
}

/** Cuts a line that is too wide, and marks the cut. */
export function truncate(line: Line, width: number): Line {
  if (width < 1) return [];
  const text = plainText(line);
  if (fittingLength(text, width) === text.length) return line;
  const [kept = []] = sliceRows(line, [{ start: 0, end: fittingLength(text, width - 1) }]);
  return [...kept, span(ELLIPSIS, (kept.at(-1) ?? line[0])?.style)];
}

/** Truncates or pads to exactly `width`. */
export function fit(line: Line, width: number): Line {
  const cut = truncate(line, width);
  const missing = width - lineWidth(cut);
  return missing > 0 ? [...cut, span(' '.repeat(missing))] : cut;
}

/** A row of exactly `width` with `right` at its end. `left` gives way first. */
export function spread(left: Line, right: Line, width: number): Line {
  const tail = truncate(right, width);
  const room = width - lineWidth(tail);
  if (room === width) return fit(left, width);
  return [...fit(truncate(left, room - 1), room), ...tail];
}

/** Wraps prose between words, dropping the spaces at each break. Gives at least one row. */
export function wrap(line: Line, width: number): Line[] {
  return layOut(line, width, true);
}

/** Fills each row to its end and drops no space: for commands and code. Gives at least one row. */
export function wrapExact(line: Line, width: number): Line[] {
  return layOut(line, width, false);
}

function layOut(line: Line, width: number, atWords: boolean): Line[] {
  const text = plainText(line);
  if (text.length <= width && !text.includes('\n') && textWidth(text) <= width) return [line];
  const rows = sliceRows(line, breakRows(text, width, atWords));
  // Only a single grapheme can be wider than its row, and then nothing but a mark can stand for it.
  return rows.map((row) => (lineWidth(row) > width ? truncate(row, width) : row));
}

function breakRows(text: string, width: number, atWords: boolean): Row[] {
  const rows: Row[] = [];
  let offset = 0;
  for (const paragraph of text.split('\n')) {
    const end = offset + paragraph.length;
    if (width < 1 || (paragraph.length <= width && textWidth(paragraph) <= width)) {
      rows.push({ start: offset, end });
    } else {
      for (const row of breakParagraph(paragraph, width, atWords)) {
        rows.push({ start: offset + row.start, end: offset + row.end });
      }
    }
    offset = end + 1;
  }
  return rows;
}

function breakParagraph(text: string, width: number, atWords: boolean): Row[] {
  const rows: Row[] = [];
  let start = 0;
  let used = 0;
  let offset = 0;
  /** Just past the row's last character that is not a space. */
  let inkEnd = 0;
  let wasWide = false;
  /** The latest place to break: where this row would end, where the next would start, and the cells before that. */
  let gap: { end: number; next: number; used: number } | null = null;

  for (const grapheme of graphemes(text)) {
    const cells = textWidth(grapheme);
    const isSpace = atWords && grapheme === ' ';
    if (!isSpace) {
      // Scripts with wide characters put no spaces between words.
      const startsWord = inkEnd < offset || (wasWide && cells > 1 && !CLOSING_PUNCTUATION.test(grapheme));
      if (atWords && startsWord && inkEnd > start) gap = { end: inkEnd, next: offset, used };
      if (used + cells > width && gap) {
        rows.push({ start, end: gap.end });
        start = gap.next;
        used -= gap.used;
        gap = null;
      }
      if (used + cells > width && offset > start) {
        if (inkEnd > start) rows.push({ start, end: offset });
        start = offset;
        used = 0;
      }
      inkEnd = offset + grapheme.length;
    }
    wasWide = cells > 1;
    used += cells;
    offset += grapheme.length;
  }
  rows.push({ start, end: used > width ? Math.max(start, inkEnd) : offset });
  return rows;
}

/** The length of the longest start of `text` that fits. Looks no further than it must. */
function fittingLength(text: string, width: number): number {
  for (let reach = 2 * width + 16; ; reach *= 4) {
    const head = text.slice(0, reach);
    if (head.length === text.length && textWidth(head) <= width) return text.length;
    let length = 0;
    let used = 0;
    // The last two may be parts of one that goes on past the cut.
    for (const grapheme of head.length === text.length ? graphemes(head) : graphemes(head).slice(0, -2)) {
      used += textWidth(grapheme);
      if (used > width) return length;
      length += grapheme.length;
    }
  }
}

/** The styled text of each row. Rows must be in order. */
function sliceRows(line: Line, rows: readonly Row[]): Line[] {
  let index = 0;
  let offset = 0;
  return rows.map(({ start, end }) => {
    const spans: Span[] = [];
    for (let current = line[index]; current && offset < end; current = line[index]) {
      const text = current.text.slice(Math.max(0, start - offset), end - offset);
      if (text !== '') spans.push(text === current.text ? current : span(text, current.style));
      if (offset + current.text.length > end) break;
      offset += current.text.length;
      index += 1;
    }
    return spans;
  });
}

/** A path loses its start, since its end names the file. */
export function keepEnd(path: string, width: number): string {
  if (textWidth(path) <= width) return path;
  let end = '';
  for (const grapheme of graphemes(path).reverse()) {
    if (textWidth(grapheme + end) >= width) break;
    end = grapheme + end;
  }
  return ELLIPSIS + end;
}

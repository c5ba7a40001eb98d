/** Lays out one row of a flat diff. Its cost is bounded by the window, however long the line is. */

import { plural } from '../../model/format.ts';
import type { DiffFile } from '../../model/work.ts';
import { clean, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { spread, truncate, wrap, wrapExact } from '../../terminal/wrap.ts';
import { changeCounts, NUMBERED_WIDTH, SIGN_STYLES } from '../transcript/diff-lines.ts';
import { markMatches } from '../transcript/matches.ts';
import { theme } from '../widgets/theme.ts';
import { type DiffFocus, diffQuery } from './diff-view.ts';
import type { CodeRow, FlatDiff } from './flat-diff.ts';
import type { CompareWords, Piece } from './words.ts';

export interface Room {
  width: number;
  /** The most that one line of code, or one comment, may take. */
  rows: number;
}

export function fileTitle({ path, movedTo, change }: DiffFile): string {
  const note = { add: ' (new)', delete: ' (deleted)', update: '' }[change];
  return revealLine(movedTo === null ? path : `${path} → ${movedTo}`) + note;
}

function gutterOf({ digits }: FlatDiff, { width }: Room): number {
  return width < NUMBERED_WIDTH ? 0 : digits + 1;
}

/** How many characters of a line are laid out at a time. */
export function reachOf(flat: FlatDiff, room: Room): number {
  return Math.max(1, room.width - gutterOf(flat, room) - 2) * room.rows;
}

export function rowLines(focus: DiffFocus, flat: FlatDiff, index: number, room: Room): Line[] {
  const row = flat.rows[index];
  const file = row && flat.files[row.file];
  if (!row || !file) return [];
  const query = diffQuery(focus);
  const marked = (line: Line) => markMatches(line, query ? [query] : []);
  const gutter = gutterOf(flat, room);
  if (row.kind === 'file') {
    const title = marked([span(`✎ ${fileTitle(file)} `, theme.strong), ...changeCounts(file)]);
    return wrapExact(title, room.width).slice(0, room.rows);
  }
  if (row.kind !== 'line') {
    const text = `${(row.kind === 'hunk' ? '⋮ ' : '').padStart(gutter)}  ${revealLine(row.text.slice(0, room.width))}`;
    return [truncate(marked([span(text, theme.quiet)]), room.width)];
  }

  const style = SIGN_STYLES[row.sign];
  const width = Math.max(1, room.width - gutter - 2);
  const reach = reachOf(flat, room);
  const layOut = (skipped: number) => {
    const pieces = (skipped === 0 && wordsOf(row, focus.compareWords)) || [
      { text: row.text.slice(skipped, skipped + reach + 1), isChanged: false },
    ];
    const lead = skipped > 0 ? [span('…', theme.attention)] : [];
    return wrapExact(marked([...lead, ...pieces.flatMap((piece) => codeSpans(piece, style))]), width);
  };
  let all = layOut(0);
  if (all.length > room.rows && index === focus.cursor && focus.skipped > 0) all = layOut(focus.skipped);
  const length = [span(`… ${plural(row.text.length, 'character')} →`, theme.attention)];
  return all
    .slice(0, room.rows)
    .map((line, place) => [
      span(gutter > 0 ? `${(place === 0 && row.number) || ''} `.padStart(gutter) : '', theme.quiet),
      span(place > 0 ? '↳ ' : `${row.sign === '-' ? '−' : row.sign} `, style ?? theme.quiet),
      ...(all.length > room.rows && place === room.rows - 1 ? spread(line, length, width) : line),
    ]);
}

const compared = new WeakMap<CodeRow, Piece[] | null>();

function wordsOf(row: CodeRow, compareWords: CompareWords | null): Piece[] | null {
  const { sign, text, counterpart } = row;
  if (!compareWords || counterpart === undefined) return null;
  if (!compared.has(row))
    compared.set(
      row,
      sign === '+' ? compareWords(counterpart, text, '+') : compareWords(text, counterpart, '-'),
    );
  return compared.get(row) ?? null;
}

function codeSpans({ text, isChanged }: Piece, base: Style | undefined): Line {
  const mark = isChanged ? theme.changed : {};
  return text
    .split('\t')
    .flatMap((part, index) => [
      ...(index > 0 ? [span('→   ', { ...theme.quiet, ...mark })] : []),
      span(reveal(part), { ...base, ...mark }),
    ]);
}

export function commentLines(text: string, flat: FlatDiff, room: Room): Line[] {
  const margin = ' '.repeat(gutterOf(flat, room));
  const width = Math.max(1, room.width - margin.length - 2);
  const rows = wrap([span(clean(text.slice(0, width * (room.rows + 1))), theme.person)], width);
  return rows.slice(0, room.rows).map((row, index) => {
    const isCut = index === room.rows - 1 && rows.length > room.rows;
    return [span(`${margin}${index === 0 ? '›' : ' '} `, theme.person), ...row, span(isCut ? '…' : '')];
  });
}

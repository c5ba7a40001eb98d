import type { Tokens } from 'marked';
import { type Line, plainText, span } from '../../terminal/styled.ts';
import { textWidth } from '../../terminal/width.ts';
import { lineWidth, truncate, wrap } from '../../terminal/wrap.ts';
import { blank, hang } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { inlineSpans } from './markdown-inline.ts';

const GAP = 2;
/** Text wrapped any narrower is harder to read than a list. */
const NARROWEST_COLUMN = 12;
const LONGEST_NAME = 40;
const CELL = /((?:\\\||`[^`]*`|[^|])*)\|/g;

/** Columns under a ruled header. Where they cannot fit, each row becomes a list of `header: value`. */
export function tableLines(table: Tokens.Table, width: number): Line[] {
  const header = table.header.map(({ text }) => inlineSpans(text, theme.strong));
  const body = bodyCells(table).map((row) => row.map((text) => inlineSpans(text)));
  const wanted = header.map((_, column) =>
    Math.max(1, ...[header, ...body].map((row) => cellWidth(row[column]))),
  );
  const widths = share(wanted, width - GAP * (wanted.length - 1));
  if (!widths) return recordLines(header, body, width);

  const rule = widths.map((cells) => [span('─'.repeat(cells), theme.quiet)]);
  return [header, rule, ...body].flatMap((row) => rowLines(row, widths, table.align));
}

/** The lexer drops cells beyond the header's, which is what an unescaped pipe in code makes. */
function bodyCells({ raw, header, rows }: Tokens.Table): string[][] {
  const written = raw.split('\n').slice(2);
  const last = header.length - 1;
  return rows.map((row, index) => {
    const line = (written[index] ?? '').trim().replace(/^\||(?<!\\)\|$/g, '');
    if (line.split(/(?<!\\)\|/).length <= header.length) return row.map(({ text }) => text);
    const cells = Array.from(`${line}|`.matchAll(CELL), ([, text = '']) => text.trim());
    return header.map((_, column) => (column < last ? (cells[column] ?? '') : cells.slice(last).join(' | ')));
  });
}

function cellWidth(cell: Line = []): number {
  return plainText(cell)
    .split('\n')
    .reduce((widest, line) => Math.max(widest, textWidth(line)), 0);
}

/** Narrow columns get what they want, and the others equal parts of the rest. */
function share(wanted: number[], room: number): number[] | null {
  const widths = [...wanted];
  const narrowestFirst = [...wanted.entries()].sort(([, a], [, b]) => a - b);
  let left = room;
  for (const [done, [column, cells]] of narrowestFirst.entries()) {
    const given = Math.min(cells, Math.floor(left / (wanted.length - done)));
    if (given < Math.min(cells, NARROWEST_COLUMN)) return null;
    widths[column] = given;
    left -= given;
  }
  return widths;
}

function rowLines(row: Line[], widths: number[], align: Tokens.Table['align']): Line[] {
  const cells = widths.map((width, column) => wrap(row[column] ?? [], width));
  return Array.from({ length: Math.max(...cells.map((rows) => rows.length)) }, (_, y) =>
    widths.flatMap((width, column) => {
      const text = cells[column]?.[y] ?? [];
      const spare = width - lineWidth(text);
      const before = Math.floor(spare * { left: 0, center: 0.5, right: 1 }[align[column] ?? 'left']);
      const after = column === widths.length - 1 ? 0 : spare - before + GAP;
      return [...blank(before), ...text, ...blank(after)];
    }),
  );
}

function recordLines(header: Line[], body: Line[][], width: number): Line[] {
  if (body.length === 0) return header.flatMap((name) => wrap(name, width));
  // Every record repeats the names, so a long one is only a start.
  const names = header.map((name) => truncate(wrap(name, Number.POSITIVE_INFINITY)[0] ?? [], LONGEST_NAME));
  return body.flatMap((row) =>
    hang([span('• ', theme.quiet)], width, (room) =>
      row.flatMap((cell, column) => wrap([...(names[column] ?? []), span(': ', theme.quiet), ...cell], room)),
    ),
  );
}

import { plural } from '../../model/format.ts';
import { ELISION } from '../../model/item.ts';
import { searchTerms } from '../../model/search.ts';
import { clean } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { truncate, wrapExact } from '../../terminal/wrap.ts';
import { theme } from '../widgets/theme.ts';
import { holdsAny } from './matches.ts';

/** Cleaned output, by lines. */
export interface OutputLines {
  lines: string[];
  /** Its middle never reached the dashboard, so it has more lines than these. */
  isPartial: boolean;
}

const HEAD_LINES = 12;
const TAIL_LINES = 20;
const ROWS_PER_LINE = 6;
const LIVE_LINES = 4;

export function readOutput(text: string): OutputLines {
  const cleaned = clean(text).trimEnd().replace(/^\n+/, '');
  return { lines: cleaned === '' ? [] : cleaned.split('\n'), isPartial: text.includes(ELISION) };
}

/** `14 lines`, or `long output` if they cannot be counted. Nothing for no output. */
export function outputSize({ lines, isPartial }: OutputLines): Line {
  if (lines.length === 0) return [];
  return [span(isPartial ? 'long output' : plural(lines.length, 'line'), theme.quiet)];
}

/** The newest lines, one row each, so that the transcript holds still while they change. */
export function liveLines({ lines }: OutputLines, width: number): Line[] {
  return lines.slice(-LIVE_LINES).map((line) => truncate([span(line, theme.quiet)], width));
}

/** The head, the tail and whatever matches the query, with a mark wherever something is left out. */
export function excerptLines(
  { lines, isPartial }: OutputLines,
  width: number,
  { query = '', pagerKey }: { query?: string; pagerKey?: string },
  style?: Style,
): Line[] {
  const terms = searchTerms(query);
  const isShort = lines.length - HEAD_LINES - TAIL_LINES < 2;
  const rows: Line[] = [];
  let missing = 0;
  for (const [index, line] of lines.entries()) {
    const matches = holdsAny(line, terms);
    if (!isShort && !matches && index >= HEAD_LINES && index < lines.length - TAIL_LINES) {
      missing += 1;
      continue;
    }
    if (missing > 0) rows.push(leftOut(isPartial ? 'many lines' : plural(missing, 'line'), width, pagerKey));
    missing = 0;
    const wrapped = wrapExact([span(line, style)], width);
    rows.push(...(matches ? wrapped : shortened(wrapped, width, pagerKey)));
  }
  return rows;
}

function shortened(rows: Line[], width: number, pagerKey?: string): Line[] {
  const missing = rows.length - ROWS_PER_LINE;
  if (missing < 2) return rows;
  return [
    ...rows.slice(0, ROWS_PER_LINE - 1),
    leftOut(plural(missing, 'row'), width, pagerKey),
    ...rows.slice(-1),
  ];
}

function leftOut(amount: string, width: number, pagerKey?: string): Line {
  const advice = pagerKey ? ` · ${pagerKey} opens it all` : '';
  return truncate([span(`… ${amount} left out${advice}`, { ...theme.quiet, italic: true })], width);
}

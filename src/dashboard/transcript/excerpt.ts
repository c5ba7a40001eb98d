import { ELISION } from '../../model/item.ts';
import { clean } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { truncate, wrapExact } from '../../terminal/wrap.ts';
import { plural } from '../format.ts';
import { theme } from '../theme.ts';

/** Cleaned output, by lines. */
export interface Output {
  lines: string[];
  /** Its middle never reached the dashboard, so it has more lines than these. */
  isPartial: boolean;
}

const HEAD_LINES = 12;
const TAIL_LINES = 20;
const ROWS_PER_LINE = 6;
const LIVE_LINES = 4;

export function readOutput(text: string): Output {
  const cleaned = clean(text).trimEnd().replace(/^\n+/, '');
  return { lines: cleaned === '' ? [] : cleaned.split('\n'), isPartial: text.includes(ELISION) };
}

/** `14 lines`, or `long output` if they cannot be counted. Nothing for no output. */
export function outputSize({ lines, isPartial }: Output): Line {
  if (lines.length === 0) return [];
  return [span(isPartial ? 'long output' : plural(lines.length, 'line'), theme.quiet)];
}

/** The newest lines, one row each, so that the transcript holds still while they change. */
export function liveLines({ lines }: Output, width: number): Line[] {
  return lines.slice(-LIVE_LINES).map((line) => truncate([span(line, theme.quiet)], width));
}

/** The head and the tail, with a mark wherever something is left out. */
export function excerptLines({ lines, isPartial }: Output, width: number, style?: Style): Line[] {
  const rows = (part: string[]) => part.flatMap((line) => lineRows(line, width, style));
  const missing = lines.length - HEAD_LINES - TAIL_LINES;
  if (missing < 2) return rows(lines);
  const amount = isPartial ? 'many lines' : plural(missing, 'line');
  return [...rows(lines.slice(0, HEAD_LINES)), leftOut(amount, width), ...rows(lines.slice(-TAIL_LINES))];
}

function lineRows(line: string, width: number, style: Style | undefined): Line[] {
  const rows = wrapExact([span(line, style)], width);
  const missing = rows.length - ROWS_PER_LINE;
  if (missing < 2) return rows;
  return [...rows.slice(0, ROWS_PER_LINE - 1), leftOut(plural(missing, 'row'), width), ...rows.slice(-1)];
}

function leftOut(amount: string, width: number): Line {
  return truncate([span(`… ${amount} left out`, { ...theme.quiet, italic: true })], width);
}

import { plural } from '../../model/format.ts';
import type { Author } from '../../model/message.ts';
import { clean, cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, spread, truncate, wrap } from '../../terminal/wrap.ts';
import { blank, hang, indent } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { proseWidth } from './prose-width.ts';
import { summaryRow } from './summary-row.ts';

const PROMPT = [span('› ', { ...theme.person, ...theme.strong })];
export const REEVE_MARK = span('↻ ', theme.quiet);
const LONG_MESSAGE = { lines: 12, length: 1500 };
const FOLDED_ROWS = 6;

export function isLongMessage(text: string): boolean {
  return text.length > LONG_MESSAGE.length || text.split('\n').length > LONG_MESSAGE.lines;
}

/** One row, which counts the images first in case their names do not fit. */
export function imagesLine(names: string[], width: number): Line {
  const count = span(`▣ ${plural(names.length, 'image')}: `, theme.quiet);
  return truncate([count, span(cleanLine(names.join(', ')))], width);
}

export function authorSpan(from: Author): Span {
  return span(`Reeve (${from}): `, { ...theme.quiet, ...theme.strong });
}

/** What Reeve wrote to the agent: never in the person's colour, and one row until it is unfolded. */
export function reeveMessageLines(
  text: string,
  from: Author,
  { width, unfolded }: { width: number; unfolded: boolean },
): Line[] {
  const whole = clean(text).trim();
  const gist = unfolded ? '' : cleanLine(whole.split('\n', 1)[0] ?? '');
  const row = summaryRow({ title: [REEVE_MARK, authorSpan(from), span(gist, theme.quiet)], unfolded }, width);
  return unfolded
    ? [row, ...indent(blank(2), proseWidth(width), (room) => wrap([span(whole, theme.quiet)], room))]
    : [row];
}

/** The person's words as they wrote them, with `tag`, such as `steer · delivered`, at the right of the last row. */
export function messageLines(
  text: string,
  { width, unfolded, tag }: { width: number; unfolded: boolean; tag: Line },
): Line[] {
  return hang(PROMPT, proseWidth(width), (room) => {
    const all = wrap([span(clean(text).trimEnd(), theme.person)], room);
    const isFolded = !unfolded && isLongMessage(text) && all.length > FOLDED_ROWS;
    const more = [span(`… ${plural(all.length - FOLDED_ROWS, 'more line')} ▸`, theme.quiet)];
    const rows = isFolded ? [...all.slice(0, FOLDED_ROWS), truncate(more, room)] : all;
    if (tag.length === 0) return rows;
    const last = rows.at(-1) ?? [];
    const fitsBeside = lineWidth(last) + 2 + lineWidth(tag) <= room;
    return fitsBeside ? rows.with(-1, spread(last, tag, room)) : [...rows, spread([], tag, room)];
  });
}

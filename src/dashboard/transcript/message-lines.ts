import { clean, cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { lineWidth, spread, truncate, wrap } from '../../terminal/wrap.ts';
import { plural } from '../format.ts';
import { theme } from '../theme.ts';
import { hang } from './indent.ts';

const PROMPT = [span('› ', { ...theme.person, ...theme.strong })];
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

/** The person's words as they wrote them, with `tag`, such as `steer · delivered`, at the right of the last row. */
export function messageLines(
  text: string,
  { width, unfolded, tag }: { width: number; unfolded: boolean; tag: Line },
): Line[] {
  return hang(PROMPT, width, (room) => {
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

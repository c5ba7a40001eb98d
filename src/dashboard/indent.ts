import { type Line, plainText, span } from '../terminal/styled.ts';
import { lineWidth, wrapExact } from '../terminal/wrap.ts';

/** Lays something out in the cells that it is given. */
export type Layout = (width: number) => readonly Line[];

/** Room for a wide character. */
const LEAST_ROOM = 2;

export function blank(width: number): Line {
  return [span(' '.repeat(width))];
}

/**
 * Puts `first` before the first row and `rest`, which is as wide, before the others.
 * Where that would leave no room, `first` goes above them, so that nothing is lost.
 */
export function hang(first: Line, width: number, layout: Layout, rest = blank(lineWidth(first))): Line[] {
  const room = width - lineWidth(first);
  if (room < LEAST_ROOM) {
    const mark = first.map(({ text, style }) => span(text.trim(), style));
    return [...(plainText(mark) === '' ? [] : wrapExact(mark, width)), ...layout(width)];
  }
  const [head = [], ...tail] = layout(room);
  return [[...first, ...head], ...tail.map((row) => [...rest, ...row])];
}

/** Puts the same margin before every row, if there is room for it. */
export function indent(margin: Line, width: number, layout: Layout): Line[] {
  const room = width - lineWidth(margin);
  return room < LEAST_ROOM ? [...layout(width)] : layout(room).map((row) => [...margin, ...row]);
}

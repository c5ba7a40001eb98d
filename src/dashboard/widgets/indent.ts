import { reveal } from '../../terminal/clean.ts';
import { type Line, plainText, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, wrap, wrapExact } from '../../terminal/wrap.ts';
import { theme } from './theme.ts';

/** Lays something out in the cells that it is given. */
type LayOut = (width: number) => readonly Line[];

/** Room for a wide character. */
const LEAST_ROOM = 2;

export function blank(width: number): Line {
  return [span(' '.repeat(width))];
}

/**
 * Puts `first` before the first row and `rest`, which is as wide, before the others.
 * Where that would leave no room, `first` goes above them, so that nothing is lost.
 */
export function hang(first: Line, width: number, layOut: LayOut, rest = blank(lineWidth(first))): Line[] {
  const room = width - lineWidth(first);
  if (room < LEAST_ROOM) {
    const mark = first.map(({ text, style }) => span(text.trim(), style));
    return [...(plainText(mark) === '' ? [] : wrapExact(mark, width)), ...layOut(width)];
  }
  const [head = [], ...tail] = layOut(room);
  return [[...first, ...head], ...tail.map((row) => [...rest, ...row])];
}

/** Puts the same margin before every row, if there is room for it. */
export function indent(margin: Line, width: number, layOut: LayOut): Line[] {
  const room = width - lineWidth(margin);
  return room < LEAST_ROOM ? [...layOut(width)] : layOut(room).map((row) => [...margin, ...row]);
}

/** Wraps a text to the right of its label, so that no part of it can pass for a label. */
export function hangText(label: Span, text: Line, width: number, layOut = wrap): Line[] {
  return hang([label], width, (room) => layOut(text, room));
}

/** Foreign text with nothing hidden. Nothing, if there is no text. */
export function labelled(label: string, text: string | null, width: number): Line[] {
  return text ? hangText(span(`${label} `, theme.quiet), [span(reveal(text))], width) : [];
}

/** Stands before each entry of a list or a form. */
export function marker(hasFocus: boolean): Span {
  return span(hasFocus ? '▸ ' : '  ', theme.person);
}

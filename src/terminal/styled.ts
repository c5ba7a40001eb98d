/** Styled text as data. Only `toAnsi` makes escape sequences of it, so spans must hold cleaned text. */

type Color = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

export interface Style {
  color?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
  strikethrough?: boolean;
}

export interface Span {
  text: string;
  style?: Style;
}

/** One row of the screen, or a paragraph that is yet to be wrapped. */
export type Line = readonly Span[];

export function span(text: string, style?: Style): Span {
  return style ? { text, style } : { text };
}

export function plainText(line: Line): string {
  return line.map(({ text }) => text).join('');
}

const COLOR_CODES: Record<Color, number> = {
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
};
const ATTRIBUTE_CODES = [
  ['bold', 1, 22],
  ['dim', 2, 22],
  ['italic', 3, 23],
  ['underline', 4, 24],
  ['inverse', 7, 27],
  ['strikethrough', 9, 29],
] as const;

export function toAnsi(line: Line): string {
  return line.map(spanToAnsi).join('');
}

function spanToAnsi({ text, style }: Span): string {
  if (!style || text === '') return text;
  let styled = style.color ? `\x1b[${COLOR_CODES[style.color]}m${text}\x1b[39m` : text;
  for (const [attribute, on, off] of ATTRIBUTE_CODES) {
    if (style[attribute]) styled = `\x1b[${on}m${styled}\x1b[${off}m`;
  }
  return styled;
}

export function joined(parts: Span[], separator: Span): Line {
  return parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part]));
}

/** A cell's style as one number: attribute bits, then foreground and background (0, or 1 plus a palette index). */
export type Pen = number;

export const PLAIN: Pen = 0;

const BOLD = 1;
const DIM = 2;
/** Blinking and concealed text are left out on purpose. */
const ATTRIBUTES = [
  { bit: BOLD, on: 1, off: 22 },
  { bit: DIM, on: 2, off: 22 },
  { bit: 4, on: 3, off: 23 },
  { bit: 8, on: 4, off: 24 },
  { bit: 16, on: 7, off: 27 },
  { bit: 32, on: 9, off: 29 },
];
const ATTRIBUTE_BITS = 63;
const COLOR_BITS = 511;
const LAYERS = [
  { base: 30, shift: 6 },
  { base: 40, shift: 15 },
];

export function withoutColor(pen: Pen): Pen {
  return pen & ATTRIBUTE_BITS;
}

/** The pen after `ESC [ parameters m`. Reeve keeps to the terminal's palette, so true colour is ignored. */
export function applySgr(start: Pen, parameters: string): Pen {
  const codes = parameters.split(';').map(Number);
  let pen = start;
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const isExtended = code === 38 || code === 48 || code === 58;
    const [kind, index] = isExtended ? codes.splice(0, codes[0] === 5 ? 2 : 4) : [];
    if (code === 0) pen = PLAIN;
    for (const { bit, on, off } of ATTRIBUTES) {
      if (code === on) pen |= bit;
      if (code === off) pen &= ~bit;
    }
    for (const { base, shift } of LAYERS) {
      const color = colorOf(code - base, kind === 5 ? index : undefined);
      if (color !== null) pen = (pen & ~(COLOR_BITS << shift)) | (color << shift);
    }
  }
  return pen;
}

function colorOf(offset: number, index: number | undefined): number | null {
  if (offset >= 0 && offset < 8) return offset + 1;
  if (offset >= 60 && offset < 68) return offset - 51;
  if (offset === 8 && index !== undefined && index < 256) return index + 1;
  return offset === 9 ? 0 : null;
}

/** The sequence that turns one pen into another. */
export function changePen(from: Pen, to: Pen): string {
  if (from === to) return '';
  if (to === PLAIN) return '\x1b[m';
  const losesAttribute = (from & ~to & ATTRIBUTE_BITS) !== 0;
  const kept = losesAttribute ? PLAIN : from;
  const codes: (number | string)[] = losesAttribute ? [0] : [];
  for (const { bit, on } of ATTRIBUTES) {
    if (to & ~kept & bit) codes.push(on);
  }
  for (const { base, shift } of LAYERS) {
    const color = (to >> shift) & COLOR_BITS;
    if (color !== ((kept >> shift) & COLOR_BITS)) codes.push(colorCode(base, color));
  }
  return `\x1b[${codes.join(';')}m`;
}

function colorCode(base: number, color: number): number | string {
  if (color === 0) return base + 9;
  if (color <= 8) return base + color - 1;
  return color <= 16 ? base + color + 51 : `${base + 8};5;${color - 1}`;
}

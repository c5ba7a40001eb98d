import type { IBufferCell, Terminal } from '@xterm/headless';

const CELL = { width: 8.4, height: 18 };
const MARGIN = 12;

const PALETTES = {
  dark: {
    paper: '#16181d',
    ink: '#d4d7dd',
    colors: ['#16181d', '#ec6a70', '#8fc578', '#e5c07b', '#6aaef2', '#c886e0', '#56b6c2', '#d4d7dd'],
  },
  light: {
    paper: '#fcfcfa',
    ink: '#24292f',
    colors: ['#24292f', '#cf222e', '#1a7f37', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#6e7781'],
  },
};

type Palette = (typeof PALETTES)['dark'];

/** The emulator's screen as an SVG, with every character placed in its cell. */
export function toSvg(emulator: Terminal, background: keyof typeof PALETTES = 'dark'): string {
  const palette = PALETTES[background];
  const buffer = emulator.buffer.active;
  const shapes: string[] = [];
  for (let y = 0; y < emulator.rows; y += 1) {
    const line = buffer.getLine(buffer.baseY + y);
    const words: { x: number; style: string; text: string }[] = [];
    for (let x = 0; x < emulator.cols; x += 1) {
      const cell = line?.getCell(x);
      if (!cell) continue;
      if (cell.isInverse()) shapes.push(block(x, y, colorOf(cell, palette)));
      const text = cell.getChars().trim();
      if (text === '') continue;
      const style = styleOf(cell, palette);
      const word = words.at(-1);
      const continues =
        word?.style === style && word.x + word.text.length === x && /^[!-~]+$/.test(word.text + text);
      if (continues) word.text += text;
      else words.push({ x, style, text });
    }
    const baseline = MARGIN + (y + 0.75) * CELL.height;
    for (const { x, style, text } of words) {
      shapes.push(
        `<text x="${left(x)}" y="${baseline}" ${style}>${text.replace(/[<&]/g, (c) => `&#${c.charCodeAt(0)};`)}</text>`,
      );
    }
  }
  const size = `width="${Math.ceil(2 * MARGIN + emulator.cols * CELL.width)}" height="${2 * MARGIN + emulator.rows * CELL.height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">
<rect ${size} rx="8" fill="${palette.paper}"/>
${shapes.join('')}
</svg>
`;
}

function left(x: number): string {
  return (MARGIN + x * CELL.width).toFixed(1);
}

function block(x: number, y: number, fill: string): string {
  return `<rect x="${left(x)}" y="${MARGIN + y * CELL.height}" width="${CELL.width + 0.5}" height="${CELL.height}" fill="${fill}"/>`;
}

function colorOf(cell: IBufferCell, { ink, colors }: Palette): string {
  return cell.isFgPalette() ? (colors[cell.getFgColor() % 8] ?? ink) : ink;
}

function styleOf(cell: IBufferCell, palette: Palette): string {
  return [
    `fill="${cell.isInverse() ? palette.paper : colorOf(cell, palette)}"`,
    cell.isDim() && 'opacity=".6"',
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isUnderline() && 'text-decoration="underline"',
  ]
    .filter(Boolean)
    .join(' ');
}

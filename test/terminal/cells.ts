import type { Terminal } from '@xterm/headless';
import { openEmulator } from '../rig/pty.ts';

export function feed(emulator: Terminal, bytes: string): Promise<void> {
  return new Promise((resolve) => emulator.write(bytes, resolve));
}

/** Each row as text, cell by cell, with a note wherever the style changes. */
export function describeCells(emulator: Terminal): string[] {
  const buffer = emulator.buffer.active;
  return Array.from({ length: emulator.rows }, (_, y) => {
    let row = '';
    let previous = '-1 -1';
    for (let x = 0; x < emulator.cols; x++) {
      const cell = buffer.getLine(buffer.baseY + y)?.getCell(x);
      if (!cell || cell.getWidth() === 0) continue;
      const flags = (
        ['isBold', 'isDim', 'isItalic', 'isUnderline', 'isInverse', 'isStrikethrough'] as const
      ).filter((flag) => cell[flag]());
      const style = [cell.getFgColor(), cell.getBgColor(), ...flags].join(' ');
      row += (style === previous ? '' : `{${style}}`) + (cell.getChars() || ' ');
      previous = style;
    }
    return row;
  });
}

/** The cells of a terminal that has been sent `bytes` and nothing else. */
export async function cellsAfter(bytes: string, columns: number, rows: number): Promise<string[]> {
  const emulator = openEmulator(columns, rows);
  await feed(emulator, `\x1b[?7l${bytes}`);
  const cells = describeCells(emulator);
  emulator.dispose();
  return cells;
}

/** The plainest way to draw rows, to compare cleverer ones with. */
export function rowByRow(lines: readonly string[]): string {
  return lines.map((line, y) => `\x1b[${y + 1}H\x1b[m${line}`).join('');
}

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Differ } from '../../src/terminal/paint/differ.ts';
import { paintFrame } from '../../src/terminal/paint/grid.ts';
import { type Stroke, UNCLIPPED } from '../../src/terminal/paint/output.ts';
import { changePen, PLAIN } from '../../src/terminal/paint/pen.ts';
import type { Size } from '../../src/terminal/terminal.ts';
import { cases } from '../rig/cases.ts';
import { openEmulator, screenOf } from '../rig/pty.ts';
import { cellsAfter, describeCells, feed, rowByRow } from './cells.ts';

function cellsToAnsi({ glyphs, pens }) {
  const styled = glyphs.map((glyph, x) => changePen(pens[x - 1] ?? PLAIN, pens[x]) + glyph);
  return styled.join('') + changePen(pens.at(-1) ?? PLAIN, PLAIN);
}

const FULL = { color: true, unicode: true };
const stroke = (x: number, y: number, text: string): Stroke => ({
  x,
  y,
  text,
  transformers: [],
  clip: UNCLIPPED,
});

const piece = fc.oneof(
  fc.lorem({ maxCount: 4 }),
  fc.nat(14).map((count) => ' '.repeat(count)),
  fc.constantFrom('漢字', '✅', '👩‍💻', '🇯🇵', 'e\u0301', '│', '한'),
  fc.constantFrom(0, 1, 2, 22, 3, 4, 7, 27, 9, 31, 39, 44, 49, 96, '38;5;200').map((code) => `\x1b[${code}m`),
);
const line = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));

async function expectShown(size: Size, frames: { strokes: Stroke[]; x: number; y: number }[]): Promise<void> {
  const emulator = openEmulator(size.columns, size.rows);
  const differ = new Differ(size, FULL);
  await feed(emulator, '\x1b[?1049h\x1b[?7l\x1b[44mleft over');
  for (const { strokes, x, y } of frames) {
    const cursor = { x: x % size.columns, y: y % size.rows };
    const { grid } = paintFrame(size, strokes);
    const [expected] = await Promise.all([
      cellsAfter(rowByRow(grid.map(cellsToAnsi)), size.columns, size.rows),
      feed(emulator, differ.update(strokes, cursor)),
    ]);
    expect(describeCells(emulator)).toEqual(expected);
    expect({ x: emulator.buffer.active.cursorX, y: emulator.buffer.active.cursorY }).toEqual(cursor);
    expect(differ.update(strokes, cursor)).toBe('');
  }
  emulator.dispose();
}

test('after any frames, at any size, the terminal shows the last one', async () => {
  const size = fc.record({ columns: fc.integer({ min: 2, max: 50 }), rows: fc.integer({ min: 1, max: 6 }) });
  const placed = fc.tuple(fc.integer({ min: -3, max: 30 }), fc.integer({ min: -1, max: 5 }), line);
  const strokes = fc.array(placed.map((parts) => stroke(...parts)));
  const frames = fc.array(fc.record({ strokes, x: fc.nat(), y: fc.nat() }), { maxLength: 5 });
  await fc.assert(fc.asyncProperty(size, frames, expectShown), { numRuns: cases(200) });
});

test('a pane that scrolls either way beside a still one is shown correctly', async () => {
  const lines = fc.array(line, { minLength: 30, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(lines, fc.array(fc.nat(8), { minLength: 2, maxLength: 5 }), (text, offsets) => {
      const frames = offsets.map((offset) => {
        const pane = text.slice(offset, offset + 20).map((row, y) => stroke(9, y + 1, row));
        const list = Array.from({ length: 22 }, (_, y) => stroke(0, y, `row ${y}`));
        return { strokes: [...list, ...pane], x: 3, y: 21 };
      });
      return expectShown({ columns: 70, rows: 22 }, frames);
    }),
    { numRuns: cases(50) },
  );
});

test('scrolling the transcript by a line costs a fraction of painting it, in one synchronized update', () => {
  const text = fc.sample(fc.lorem({ maxCount: 40, size: 'max' }), { seed: 1, numRuns: 46 });
  const frame = (offset: number) =>
    text
      .slice(offset, offset + 45)
      .flatMap((row, y) => [stroke(0, y + 1, `session ${y}`), stroke(35, y + 1, `│ ${row}`)]);
  const differ = new Differ({ columns: 160, rows: 48 }, FULL);
  const whole = differ.update(frame(0), null);
  const update = differ.update(frame(1), null);
  expect(update.length).toBeLessThan(whole.length / 5);
  expect([update.slice(0, 8), update.slice(-8)]).toEqual(['\x1b[?2026h', '\x1b[?2026l']);
  expect(update).not.toContain('\x1b[2J');
});

test('typing a character costs that character, and deleting it little more', () => {
  const differ = new Differ({ columns: 160, rows: 48 }, FULL);
  const type = (draft: string) => differ.update([stroke(100, 46, draft)], { x: 100 + draft.length, y: 46 });
  type('tr');
  expect(type('try')).toBe('y');
  expect(type('tr')).toBe('\b\x1b[K');
});

test.each([40, 41])('unusual wide characters fit %i columns, and graphemes stay whole', async (columns) => {
  const emulator = openEmulator(columns, 2);
  const text = '\u3164\u3164✅漢字👩‍💻🇯🇵e\u0301'.repeat(9);
  await feed(emulator, new Differ({ columns, rows: 2 }, FULL).update([stroke(0, 0, text)], null));
  const tail = columns === 40 ? '✅漢字' : '✅漢字👩‍💻';
  expect(screenOf(emulator)).toBe(`${'✅漢字👩‍💻🇯🇵e\u0301'.repeat(3)}${tail}\n`);
});

test('a cursor outside the screen is hidden', () => {
  const differ = new Differ({ columns: 1, rows: 1 }, FULL);
  expect(differ.update([stroke(0, 0, '漢')], { x: 0, y: 0 })).toContain('\x1b[?25h');
  expect(differ.update([], { x: 1, y: 0 })).toBe('\x1b[?25l');
});

test('no control character gets into a cell, whatever the text', () => {
  const hostile = fc.constantFrom(
    '\x1b',
    '[',
    ']',
    '2J',
    '8m',
    ';',
    '\x07',
    '\r',
    '\t',
    '\x9b',
    '\u202e',
    'a',
  );
  const text = fc.string({ unit: fc.oneof(hostile, fc.string({ unit: 'binary', maxLength: 1 })) });
  fc.assert(
    fc.property(text, (foreign) => {
      const { grid } = paintFrame({ columns: 40, rows: 2 }, [stroke(0, 0, foreign)]);
      expect(grid.flatMap((row) => row.glyphs).join('')).not.toMatch(/\p{Cc}|\p{Bidi_Control}/u);
    }),
    { numRuns: cases(1000) },
  );
});

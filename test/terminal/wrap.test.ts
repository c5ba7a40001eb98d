import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Line, plainText, span } from '../../src/terminal/styled.ts';
import { graphemes } from '../../src/terminal/width.ts';
import { fit, lineWidth, spread, truncate, wrap, wrapExact } from '../../src/terminal/wrap.ts';

const line = (text: string): Line => [span(text)];
const rows = (lines: Line[]) => lines.map(plainText);

const UNITS = ['a', 'word', ' ', '   ', '漢', '。', '✅', '👩‍💻', '🇯🇵', 'e\u0301'];
const styled = (units: string[]) =>
  fc.array(
    fc.record({
      text: fc.string({ unit: fc.constantFrom(...units) }),
      style: fc.record({ bold: fc.boolean() }),
    }),
  );
const oneRow = styled(UNITS);
const paragraphs = styled([...UNITS, '\n']);

describe('wrapping', () => {
  test('breaks between words and at line feeds, and keeps indentation', () => {
    expect(rows(wrap(line('one two three\n\n  four five'), 8))).toEqual([
      'one two',
      'three',
      '',
      '  four',
      'five',
    ]);
  });

  test('splits a token that is longer than a row', () => {
    expect(rows(wrap(line('see abcdefghij ok'), 6))).toEqual(['see', 'abcdef', 'ghij', 'ok']);
  });

  test('breaks between wide characters, but not before their punctuation', () => {
    expect(rows(wrap(line('a 漢字漢。字'), 8))).toEqual(['a 漢字', '漢。字']);
  });

  test('carries styles over a break', () => {
    const bold = { bold: true };
    expect(wrap([span('a '), span('bb cc', bold)], 4)).toEqual([
      [span('a '), span('bb', bold)],
      [span('cc', bold)],
    ]);
  });

  test('exact wrapping keeps every space', () => {
    expect(rows(wrapExact(line('rm  -r   x '), 4))).toEqual(['rm  ', '-r  ', ' x ']);
  });

  test('a character wider than the row leaves a mark', () => {
    expect(rows(wrap(line('a漢b'), 1))).toEqual(['a', '…', 'b']);
  });

  test('a 5 MB line comes out whole', () => {
    const text = 'A'.repeat(5_000_000);
    expect(rows(wrapExact(line(text), 100)).join('') === text).toBe(true);
  });

  test.each([wrap, wrapExact])('rows fit at any width (%#)', (layOut) => {
    fc.assert(
      fc.property(paragraphs, fc.nat(30), (text, width) =>
        layOut(text, width).every((row) => lineWidth(row) <= width),
      ),
    );
  });

  test('graphemes stay whole and only spaces at breaks are dropped', () => {
    fc.assert(
      fc.property(paragraphs, fc.integer({ min: 2, max: 30 }), (text, width) => {
        const all = graphemes(plainText(text)).filter((grapheme) => grapheme !== '\n');
        const ink = (grapheme: string) => grapheme !== ' ';
        expect(rows(wrapExact(text, width)).flatMap(graphemes)).toEqual(all);
        expect(rows(wrap(text, width)).flatMap(graphemes).filter(ink)).toEqual(all.filter(ink));
      }),
    );
  });
});

describe('one row', () => {
  test('is marked where it was cut, and only then', () => {
    expect(plainText(truncate(line('abcde'), 5))).toBe('abcde');
    expect(plainText(truncate(line('abcdef'), 5))).toBe('abcd…');
    expect(plainText(truncate(line('👩‍💻'.repeat(40)), 6))).toBe('👩‍💻👩‍💻…');
  });

  test('keeps its tail at the right, and a gap before it', () => {
    expect(plainText(spread(line('npm'), line('2s'), 8))).toBe('npm   2s');
    expect(plainText(spread(line('npm install'), line('2s'), 8))).toBe('npm … 2s');
  });

  test('has exactly the width asked for', () => {
    fc.assert(
      fc.property(oneRow, oneRow, fc.nat(40), (left, right, width) => {
        expect(lineWidth(truncate(left, width))).toBeLessThanOrEqual(width);
        expect(lineWidth(fit(left, width))).toBe(width);
        expect(lineWidth(spread(left, right, width))).toBe(width);
      }),
    );
  });
});

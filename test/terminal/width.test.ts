import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { graphemes, textWidth } from '../../src/terminal/width.ts';

const segmenter = new Intl.Segmenter();
const segments = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);
const longText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('a', ' ', '漢', '👩‍💻', '🇯', '🇵', 'e\u0301', '\u1112\u1161', 'क्षि'),
    fc.string({ unit: 'grapheme', maxLength: 1 }),
  ),
  maxLength: 400,
  size: 'max',
});

test.each([
  ['plain', 5],
  ['漢字', 4],
  ['👩‍💻', 2],
  ['🇯🇵', 2],
  ['e\u0301', 1],
  ['✅ ok', 5],
  ['', 0],
])('%s takes %i cells', (text, cells) => {
  expect(textWidth(text)).toBe(cells);
});

test('long text is split and measured as if in one piece', () => {
  fc.assert(
    fc.property(longText, (text) => {
      expect(graphemes(text)).toEqual(segments(text));
      expect(textWidth(text)).toBe(stringWidth(text));
    }),
  );
});

test('no character that joins its neighbours is taken for one that stands alone', () => {
  const wrong: string[] = [];
  for (let code = 0; code < 0x20000; code += 1) {
    const character = String.fromCodePoint(code);
    if (/[\p{Cs}\p{Cn}\p{Co}\p{Ideographic}]/u.test(character)) continue;
    const text = `a${character}${character}a`;
    if (graphemes(text).length !== segments(text).length) wrong.push(code.toString(16));
  }
  expect(wrong).toEqual([]);
});

test('an endless pile of marks loses nothing', () => {
  const pile = `e${'\u0301'.repeat(50_000)}`;
  expect(graphemes(pile).join('')).toBe(pile);
  expect(textWidth(pile)).toBe(1);
});

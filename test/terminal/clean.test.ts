import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clean, cleanLine, reveal, revealLine } from '../../src/terminal/clean.ts';
import { cases } from '../rig/cases.ts';

const HOSTILE = [
  '\x1b',
  '[',
  ']',
  'P',
  '2J',
  '8m',
  '\x07',
  '\\',
  '\r',
  '\n',
  '\t',
  '\x9b',
  '\u202e',
  '\u2028',
  '\u3164',
  '\ud83d',
];
const foreignText = fc.string({
  unit: fc.oneof(fc.constantFrom(...HOSTILE), fc.string({ unit: 'binary', maxLength: 1 })),
});
const DANGEROUS = /[^\P{Cc}\n]|\p{Cs}|\p{Bidi_Control}|[\u2028\u2029\u3164]/u;

test.each([
  ['a\x1b[2Jb', 'ab', 'a\\x1b[2Jb'],
  ['a\x1b]0;x\x07b', 'ab', 'a\\x1b]0;x\\x07b'],
  ['\x1b]52;c;eA==\x1b\\b', 'b', '\\x1b]52;c;eA==\\x1b\\b'],
  ['\x1b[8mhidden', 'hidden', '\\x1b[8mhidden'],
  ['a\rb', 'a\nb', 'a\\rb'],
  ['a\r\n\tb', 'a\n    b', 'a\\r\n\\tb'],
  ['a\u202eb', 'ab', 'a\\u202eb'],
  ['a\u00a0b\u{e0041}', 'a\u00a0b', 'a\\xa0b\\u{e0041}'],
])('%j reads as %j and is revealed as %j', (text, cleaned, revealed) => {
  expect(clean(text)).toBe(cleaned);
  expect(reveal(text)).toBe(revealed);
});

test('an unterminated sequence hides no more than its own line', () => {
  expect(clean('a\x1b]0;title\nb')).toBe('a\nb');
});

test('emoji, accents and other scripts stay whole', () => {
  const text = '✅漢字👩‍💻🇯🇵e\u0301❤️';
  expect(clean(text)).toBe(text);
});

test('nothing that a terminal would obey survives', () => {
  fc.assert(
    fc.property(foreignText, (text) => {
      for (const safe of [clean(text), reveal(text)]) expect(safe).not.toMatch(DANGEROUS);
      for (const line of [cleanLine(text), revealLine(text)]) expect(line).not.toContain('\n');
    }),
    { numRuns: cases(1000) },
  );
});

test('cleaning twice changes nothing more', () => {
  fc.assert(fc.property(foreignText, (text) => clean(clean(text)) === clean(text)));
});

test('revealing drops no visible character', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom('\x1b', '\x1b]', '\x9b', '\r'), (text, control) => {
      expect(reveal(control + text).endsWith(text)).toBe(true);
    }),
  );
});

import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clean, cleanKeepingTabs, cleanLine, reveal, revealLine } from '../../src/terminal/clean.ts';
import { budget, PATIENT } from './budget.ts';

const FRAGMENTS = [
  ...'\x1b[]PX^_\\\x07\r\n\t\b\0\x18\x7f\x85\x90\x9b\x9c\x9d;? (0a',
  ...['\x1b[', '\x1b]0;', '\x1b]52;c;', '\x1bP$q', '\x1b\\', '2J', '8m', '6n', '?1049h', 'c'],
  ...[
    '\u202e',
    '\u2066',
    '\u200b',
    '\u200d',
    '\ufe0f',
    '\u2028',
    '\u3164',
    '\ud83d',
    '\ude00',
    '\udb40',
    '\udc41',
  ],
];
const anyCharacter = fc.string({ unit: 'binary', minLength: 1, maxLength: 1 });
const unit = fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...FRAGMENTS) }, anyCharacter);
const foreignText = fc.string({ unit, maxLength: 30, size: 'max' });
const CLEANERS = [clean, cleanKeepingTabs, cleanLine, reveal, revealLine];

test('no control survives, and a second cleaning finds nothing more', PATIENT, () =>
  fc.assert(
    fc.property(foreignText, (text) => {
      for (const cleaner of CLEANERS) {
        const safe = cleaner(text);
        const rest = cleaner === cleanKeepingTabs ? safe.replaceAll('\t', '') : safe;
        expect(rest).not.toMatch(/[^\P{Cc}\n]|\p{Cs}|\p{Bidi_Control}|[\u2028\u2029\u200b\u3164]/u);
        expect(cleaner(safe)).toBe(safe);
      }
      expect(cleanLine(text) + revealLine(text)).not.toContain('\n');
    }),
    budget(2000),
  ),
);

test('a terminal does nothing with a cleaned text but print it', PATIENT, async () => {
  const terminal = new xterm.Terminal({ cols: 2000, rows: 200, allowProposedApi: true, convertEol: true });
  const obeyed: string[] = [];
  for (const event of ['onBell', 'onTitleChange', 'onData']) terminal[event](() => obeyed.push(event));
  const property = fc.asyncProperty(foreignText, async (text) => {
    const shown = `${CLEANERS.map((cleaner) => cleaner(text)).join('\n')}\nend`;
    terminal.reset();
    await new Promise((resolve) => terminal.write(`start\n${shown}`, resolve));
    const screen = terminal.buffer.active;
    const [first, last] = [screen.getLine(0), screen.getLine(shown.split('\n').length)];
    expect([first.translateToString(true), last.translateToString(true)]).toEqual(['start', 'end']);
    expect(last.getCell(0).isAttributeDefault()).toBe(true);
    expect(obeyed).toEqual([]);
  });
  await fc.assert(property, budget(100));
});

test('a revealed text can be read back, character for character', PATIENT, () =>
  fc.assert(
    fc.property(foreignText, (given) => {
      // A backslash is shown as itself, so it would be read as the start of an escape.
      const text = given.replaceAll('\\', '/');
      const named = { t: '\t', r: '\r', n: '\n' };
      const readBack = revealLine(text).replace(
        /\\(?:([trn])|x(..)|u\{(\w+)\}|u(....))/g,
        (_, name, ...hex) =>
          name ? named[name] : String.fromCodePoint(Number.parseInt(hex.find(Boolean), 16)),
      );
      expect(readBack).toBe(text);
    }),
    budget(2000),
  ),
);

test('no pattern, repeated to a great length, makes cleaning slow', PATIENT, () =>
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 2 }),
      fc.string({ unit, minLength: 1, maxLength: 3 }),
      (head, piece) => {
        const text = `${head}${piece.repeat(100_000 / piece.length)}é`;
        const before = process.cpuUsage();
        cleanLine(text);
        // Linear work takes milliseconds, and quadratic work many seconds.
        expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
      },
    ),
    budget(60),
  ),
);

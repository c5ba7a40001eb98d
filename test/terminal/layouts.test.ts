import { describe, expect, test } from 'vitest';
import { Decoder } from '../../src/terminal/decoder.ts';
import { layoutsOf } from '../../src/terminal/layouts.ts';
import { PASTE_LIMIT } from '../../src/terminal/paste.ts';

function decode(bytes: string, environment = {}) {
  return new Decoder(layoutsOf(environment)).feed(Buffer.from(bytes), 0);
}

function underTheFinger(bytes: string, environment = {}): string {
  return decode(bytes, environment)
    .map((input) => (input.type === 'key' ? (input.base ?? input.name) : ''))
    .join('');
}

describe('the key under the finger', () => {
  test.each([
    ['Russian', 'ынтолйьхФЪ', 'synjkqm[A}'],
    ['Ukrainian', 'інтолйьї', 'synjkqm]'],
    ['Greek', 'συνξκμΣ', 'synjkmS'],
    ['Hebrew', 'דטמחלצ', 'synjkm'],
    ['Arabic', 'سغىتنضة؟', 'synjkqm?'],
    ['Korean', 'ㄴㅛㅜㅓㅏㅂㅡㄲ', 'synjkqmR'],
    ['Thai', 'หัื่าๆท', 'synjkqm'],
    ['full-width Latin', 'ｓｙ？', 'sy?'],
    ['a Latin layout, whose letters stay', 'éöñ.', 'éöñ.'],
  ])('%s', (_, typed, keys) => {
    expect(underTheFinger(typed)).toBe(keys);
  });

  test('where a language has its letters elsewhere, the N key never becomes Y', () => {
    const keys = ['sr_RS', 'mk_MK', 'bg_BG'].map((name) => underTheFinger('н', { LANG: `${name}.UTF-8` }));
    expect(keys).toEqual(['n', 'n', 'н']);
    expect(underTheFinger('د', { LANG: 'fa_IR.UTF-8' })).toBe('n');
  });

  test.each([
    ['the base key wins over the table', '\x1b[1085::110;;1085u', { text: 'н', base: 'n' }],
    ['a script with no table', '\x1b[4321::115;;4321u', { text: 'ს', base: 's' }],
    ['Shift on another layout', '\x1b[1092:1060:97;2;1060u', { text: 'Ф', base: 'A' }],
    ['Caps Lock', '\x1b[100;65;68u', { text: 'D', base: 'd', capsLock: true }],
    ['Caps Lock, with no text sent', '\x1b[100;65u', { text: 'D', base: 'd', capsLock: true }],
    ['Caps Lock, with no bit sent', '\x1b[100;;68u', { text: 'D', base: 'd', capsLock: true }],
    ['Caps Lock and Shift', '\x1b[100:68;66;100u', { text: 'd', base: 'D', capsLock: true }],
    ['Caps Lock on another layout', '\x1b[1099::115;65;1067u', { text: 'Ы', base: 's' }],
    ['Ctrl with Caps Lock', '\x1b[27;5;67~', { text: null, base: 'ctrl+c' }],
    ['Ctrl on another layout', '\x1b[27;5;1089~', { text: null, base: 'ctrl+c' }],
    ['a word from an input method', '\x1b[0;;116:97:98u', { text: 'tab', name: 'typing' }],
  ])('as a sequence: %s', (_, bytes, key) => {
    expect(decode(bytes)).toMatchObject([key]);
  });

  test('Dvorak, AltGr and dead keys give what they print', () => {
    expect(underTheFinger('\x1b[111::115;;111u\x1b[113;;64u\x1b[101;;233u')).toBe('o@é');
  });
});

describe('keys that are encoded inside a paste', () => {
  const pasted = (body: string) => `\x1b[200~${body}\x1b[201~`;

  test.each([
    ['\x1b[106;5u', '\n'],
    ['\x1b[27;5;106~', '\n'],
    ['\x1b[109;5u\x1b[106;5u', '\n'],
    ['\r\x1b[27;5;106~', '\n'],
    ['\x1b[13u\x1b[13;2u\x1b[27;1;13~', '\n\n\n'],
    ['\x1b[9u\x1b[105;5u', '\t\t'],
    ['\x1b[65;2u\x1b[27;2;33~\x1b[32;2u\x1b[1099u', 'A! ы'],
    ['\x1b[31m\x1b[3~\x1b[u[106;5u', '\x1b[31m\x1b[3~\x1b[u[106;5u'],
  ])('%j is %j, wherever the reads are cut', (body, text) => {
    const bytes = Buffer.from(pasted(`a${body}b`));
    for (let cut = 1; cut < bytes.length; cut += 1) {
      const decoder = new Decoder();
      const inputs = [bytes.subarray(0, cut), bytes.subarray(cut)].flatMap((piece) => decoder.feed(piece, 0));
      expect(inputs).toEqual([{ type: 'paste', text: `a${text}b`, at: 0 }]);
    }
  });

  test('an overlong paste does not end in half of one', () => {
    const start = 'y'.repeat(PASTE_LIMIT - 4);
    expect(decode(pasted(`${start}\x1b[106;5u`))).toEqual([
      { type: 'paste', text: start, truncated: true, at: 0 },
    ]);
  });
});

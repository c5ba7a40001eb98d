import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Decoder } from '../../src/terminal/decoder.ts';
import { ENCODED_KEY } from '../../src/terminal/paste.ts';
import { budget, PATIENT } from './budget.ts';
import { cut, cuts } from './chunks.ts';

const [START, END] = ['\x1b[200~', '\x1b[201~'];
const FRAGMENTS = [
  ...'\x1b[O]P_G;:<?>$~^@uMmcnyIAZR019\x07\\\r\n\x03\x7f\0 é😀\x9b',
  ...['\x1b[', '\x1b[', '\x1b[<', '\x1bO', '\x1b]5', '\x1b\\', '\x1b[M', '\x1b[[', '27;', '57399', '55296'],
  ...['1114112', '99999999999999999999', '\x1b[20', '1~', START, END],
];
const fragment = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...FRAGMENTS).map((text) => Buffer.from(text)) },
  { weight: 1, arbitrary: fc.uint8Array({ maxLength: 3 }) },
);
const noise = fc.array(fragment, { maxLength: 25, size: 'max' }).map((parts) => Buffer.concat(parts));
const gaps = fc.array(fc.constantFrom(0, 99, 100, 999, 1000, 5000), { minLength: 1 });

/** As the keyboard drives it: the deadline is served if it comes before the next piece. */
function decode(pieces: Buffer[], gapsMs = [0]) {
  const decoder = new Decoder();
  let now = 0;
  const decoded = pieces.flatMap((piece, index) => {
    now += gapsMs[index % gapsMs.length];
    return [...decoder.expire(now), ...decoder.feed(piece, now)];
  });
  return [...decoded, ...decoder.expire(now + 60_000)].map(({ at, ...input }) => input);
}

/** An ESC that ends a piece is the Esc key, where the same bytes in one piece are Alt and a key. */
function withAltKeysWhole(pieces: Buffer[]): Buffer[] {
  const whole: Buffer[] = [];
  for (const piece of pieces.filter(({ length }) => length > 0)) {
    const last = whole.at(-1);
    const mayBeAlt = last?.at(-1) === 0x1b && !'[O'.includes(String.fromCharCode(piece[0]));
    if (mayBeAlt) whole[whole.length - 1] = Buffer.concat([last, piece]);
    else whole.push(piece);
  }
  return whole;
}

test('any bytes at all decode the same wherever they are cut', PATIENT, () =>
  fc.assert(
    fc.property(noise, cuts, (bytes, lengths) => {
      expect(decode(withAltKeysWhole(cut(bytes, lengths)))).toEqual(decode([bytes]));
    }),
    budget(2000),
  ),
);

test('no bytes, however late, give a key or a click that is malformed', PATIENT, () =>
  fc.assert(
    fc.property(noise, cuts, gaps, (bytes, lengths, gapsMs) => {
      for (const input of decode(cut(bytes, lengths), gapsMs)) {
        if (input.type === 'key') expect(input.name + (input.text ?? '')).toMatch(/^[^\p{Cc}\p{Cs}]+$/u);
        if (input.type === 'mouse') expect(`${input.x} ${input.y}`).toMatch(/^\d+ \d+$/);
      }
    }),
    budget(2000),
  ),
);

test('whatever a paste holds and however slowly it comes, none of it becomes a key', PATIENT, () =>
  fc.assert(
    fc.property(noise, cuts, gaps, (bytes, lengths, gapsMs) => {
      // A Ctrl+C after a silence is the way out of a paste.
      const text = bytes.toString().replaceAll('\x03', '').replaceAll(END, '.');
      fc.pre(text.search(ENCODED_KEY) < 0);
      const pieces = [Buffer.from(START), ...cut(Buffer.from(`${text}${END}j`), lengths)];
      expect(decode(pieces, gapsMs)).toEqual([
        { type: 'paste', text: text.replace(/\r\n?/g, '\n') },
        { type: 'key', name: 'j', text: 'j' },
      ]);
    }),
    budget(2000),
  ),
);

test('no sequence with numbers and modifiers of any size passes for a bare key', PATIENT, () => {
  const modifiers = fc.oneof(
    fc.nat(255),
    fc.tuple(fc.nat(70), fc.nat(2)).map(([power, more]) => 2n ** BigInt(power) + BigInt(more)),
  );
  fc.assert(
    fc.property(fc.constantFrom('y', 'n', 'x'), modifiers, (key, state) => {
      // Shift and the locks are the modifiers with which a key still types.
      const isBare = (BigInt(state) & ~193n) === 0n;
      const inputs = decode([Buffer.from(`\x1b[${key.codePointAt(0)};${BigInt(state) + 1n}u`)]);
      expect(inputs.some(({ text }) => text)).toBe(isBare);
    }),
    budget(500),
  );
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Decoded, Decoder, ESCAPE_WAIT_MS } from '../../src/terminal/decoder.ts';
import { PASTE_LIMIT } from '../../src/terminal/paste.ts';
import { cases } from '../rig/cases.ts';

/** Text or bytes arrive as one chunk; a number is a gap in milliseconds. A long silence ends it. */
function decode(...steps: (string | Uint8Array | number)[]): Decoded[] {
  const decoder = new Decoder();
  let now = 0;
  return [...steps, 60_000].flatMap((step) => {
    if (typeof step !== 'number') return decoder.feed(Buffer.from(step), now);
    now += step;
    return decoder.expire(now);
  });
}

function label(event: Decoded): string {
  if (event.type === 'key') return event.name;
  if (event.type === 'paste') return `paste ${event.text}`;
  if (event.type === 'mouse') return `${event.action} ${event.x},${event.y}`;
  return event.type === 'focus' ? `focus ${event.focused}` : `reply ${event.to}`;
}

const names = (...steps: Parameters<typeof decode>) => decode(...steps).map(label);

const PLAIN_KEYS = Object.entries({
  a: 'a',
  N: 'N',
  한: '한',
  '😀': '😀',
  ' ': 'space',
  '\r': 'enter',
  '\n': 'ctrl+j',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\x03': 'ctrl+c',
  '\x1f': 'ctrl+_',
  '\0': 'ctrl+space',
});

const SEQUENCES = Object.entries({
  '\x1b[A': 'up',
  '\x1bOB': 'down',
  '\x1b[1;5C': 'ctrl+right',
  '\x1b[1;8D': 'ctrl+alt+shift+left',
  '\x1b[H': 'home',
  '\x1b[4~': 'end',
  '\x1b[3;3~': 'alt+delete',
  '\x1b[6~': 'pagedown',
  '\x1b[Z': 'shift+tab',
  '\x1bOP': 'f1',
  '\x1b[24~': 'f12',
  '\x1b[13;2u': 'shift+enter',
  '\x1b[27;2;13~': 'shift+enter',
  '\x1b[27;2;65~': 'A',
  '\x1b[27;6;65~': 'ctrl+shift+a',
  '\x1b[106;5u': 'ctrl+j',
  '\x1b[27u': 'escape',
  '\x1b[49:33;2u': '!',
  '\x1b[99;69u': 'ctrl+c',
  '\x1b[1089::99;5u': 'ctrl+c',
  '\x1b[57414u': 'enter',
  '\x1b[57400u': '1',
  '\x1b[<0;10;5M': 'click 9,4',
  '\x1b[<64;1;1M': 'wheel-up 0,0',
  '\x1b[<69;300;2M': 'wheel-down 299,1',
});

const REPORTS = Object.entries({
  '\x1b[I': 'focus true',
  '\x1b[O': 'focus false',
  '\x1b[0n': 'reply status',
  '\x1b[?62;4c': 'reply attributes',
  '\x1b[200~y\x1b[A한\x1b[201\x1b[201~': 'paste y\x1b[A한\x1b[201',
});

const SWALLOWED = [
  '\x1b]11;rgb:0000/0000/0000\x07',
  '\x1b]10;rgb:ffff/ffff/ffff\x1b\\',
  '\x1bP>|tmux 3.3a\x1b\\',
  '\x1b_Gi=1;OK\x1b\\',
  '\x1b[12;40R',
  '\x1b[?2026;2$y',
  '\x1b[>1;10;0c',
  '\x1b[<0;10;5m',
  '\x1b[<2;10;5M',
  '\x1b[M yn',
  '\x1b[121;1:3u',
  '\x1b[121;9u',
  '\x1b[57441;2u',
  '\x1b[99999999999u',
  '\x1b[201~',
];

describe('keys', () => {
  test.each([
    ...PLAIN_KEYS,
    ...SEQUENCES,
    ...REPORTS,
    ['\x1b\r', 'alt+enter'],
    ['\x1bb', 'alt+b'],
    ['\x1b\x7f', 'alt+backspace'],
    ['\x1b[[A', 'f1'],
    ['\x1b[3^', 'ctrl+delete'],
    ['\x1b[7$', 'shift+home'],
  ])('%j is %j', (bytes, name) => {
    expect(names(bytes)).toEqual([name]);
  });

  test.each(SWALLOWED)('%j is swallowed, and the next key is not', (bytes) => {
    expect(names(`${bytes}j`)).toEqual(['j']);
  });

  test('only printable keys type something, and each knows when it came', () => {
    expect(decode(5, 'a \x01')).toEqual([
      { type: 'key', name: 'a', text: 'a', at: 5 },
      { type: 'key', name: 'space', text: ' ', at: 5 },
      { type: 'key', name: 'ctrl+a', text: null, at: 5 },
    ]);
  });

  test('keys that share a chunk stay separate', () => {
    expect(names('jjj\r')).toEqual(['j', 'j', 'j', 'enter']);
    expect(names('\x1bj')).toEqual(['escape', 'j']);
    expect(names('\x1b\x1b\x1b[A')).toEqual(['escape', 'escape', 'up']);
  });
});

describe('Esc', () => {
  test('it arrives after a short wait, dated when it was pressed', () => {
    const decoder = new Decoder();
    expect(decoder.feed(Buffer.from('\x1b'), 7)).toEqual([]);
    expect(decoder.deadline).toBe(7 + ESCAPE_WAIT_MS);
    expect(decoder.expire(7 + ESCAPE_WAIT_MS)).toEqual([{ type: 'key', name: 'escape', text: null, at: 7 }]);
    expect(decoder.deadline).toBeNull();
  });

  test('a key that follows it closely is not taken for Alt', () => {
    expect(names('\x1b', 30, 'f')).toEqual(['escape', 'f']);
  });

  test('a person can still type a bracket after it', () => {
    expect(names('\x1b', 300, '[', 100, 'x')).toEqual(['escape', '[', 'x']);
    expect(names('\x1b', 300, 'O')).toEqual(['escape', 'O']);
  });
});

describe('sequences split by latency', () => {
  test.each([50, 70])('a gap of %i ms after ESC is bridged', (gap) => {
    for (const [bytes, name] of SEQUENCES) expect(names('\x1b', gap, bytes.slice(1))).toEqual([name]);
  });

  test.each([150, 2000, 600_000])('a tail that comes %i ms late is neither text nor a key', (gap) => {
    for (const bytes of [...SEQUENCES.map(([sequence]) => sequence), ...SWALLOWED.slice(0, 2)]) {
      expect(names('\x1b', gap, `${bytes.slice(1)}j`)).toEqual(['escape', 'j']);
      expect(names('\x1b', gap, bytes.slice(1, 2), 200, bytes.slice(2))).toEqual(['escape']);
    }
  });

  test('a late tail that is itself held up stays harmless', () => {
    expect(names('\x1b', 500, '[106;', 5000, '5uj')).toEqual(['escape', 'j']);
  });

  test('a late paste, focus report or answer still counts', () => {
    for (const [bytes, name] of REPORTS) expect(names('\x1b', 500, bytes.slice(1))).toEqual(['escape', name]);
  });

  test('past its first two bytes a sequence waits for as long as it takes', () => {
    expect(names('\x1b[', 9000, '106;', 9000, '5u')).toEqual(['ctrl+j']);
  });

  test('a terminal that speaks kitty is given longer, since its Esc key is a sequence', () => {
    expect(names('\x1b[?5u', '\x1b', 800, '[A')).toEqual(['reply kitty', 'up']);
  });

  test('any inputs decode the same wherever their bytes are cut', () => {
    const samples = [...PLAIN_KEYS, ...SEQUENCES, ...REPORTS, ...SWALLOWED.map((bytes) => [bytes])];
    const cuts = fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.nat(ESCAPE_WAIT_MS - 1)), {
      size: 'large',
    });
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...samples)), cuts, (inputs, pieces) => {
        let rest = Buffer.from(inputs.map(([bytes]) => bytes).join(''));
        const steps = pieces.flatMap(([length, gap]) => {
          const piece = rest.subarray(0, length);
          rest = rest.subarray(length);
          return [piece, gap];
        });
        expect(names(...steps, rest)).toEqual(inputs.flatMap(([, name]) => name ?? []));
      }),
      { numRuns: cases(1000) },
    );
  });
});

describe('paste', () => {
  test('line breaks become LF, also across chunks and long gaps', () => {
    expect(names('\x1b[200~a\r', 5000, '\nb\rc\x1b', 5000, '[201~y')).toEqual(['paste a\nb\nc', 'y']);
  });

  test('an overlong one is cut, says so, and none of it becomes keys', () => {
    const chunks = Array.from({ length: 600 }, () => 'y'.repeat(4096));
    const [paste, ...rest] = decode('\x1b[200~', ...chunks, '\x1b[201~');
    expect(paste).toEqual({ type: 'paste', text: 'y'.repeat(PASTE_LIMIT), truncated: true, at: 0 });
    expect(rest).toEqual([]);
  });

  test('Ctrl+C ends one whose end marker was lost, and keeps its text', () => {
    expect(names('\x1b[200~abc', 3000, '\x03', 'j')).toEqual(['paste abc', 'j']);
  });
});

describe('garbage', () => {
  test('an endless reply yields no keys', () => {
    const chunks = Array.from({ length: 50 }, () => 'y'.repeat(4096));
    expect(names('\x1b]52;c;', ...chunks, '\x1b\\j')).toEqual(['j']);
  });

  test('no bytes make it throw, type a control character, or stop taking keys', () => {
    const fragment = fc.constantFrom(...'\x1b\x1b[[O]P;:<?019u~M$\x07\\');
    const step = fc.oneof(fragment, fc.uint8Array(), fc.nat(2000));
    fc.assert(
      fc.property(fc.array(step, { size: 'medium' }), (steps) => {
        const decoded = decode(...steps, 5000, '\x1b[B');
        for (const event of decoded)
          if (event.type === 'key') expect(event.text ?? '').not.toMatch(/\p{Cc}/u);
        expect(decoded.map(label).at(-1)).toBe('down');
      }),
      { numRuns: cases(1000) },
    );
  });
});

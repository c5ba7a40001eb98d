import type { Key } from './input.ts';

export type Press = Pick<Key, 'name' | 'text'>;

const SHIFT = 1;
export const ALT = 2;
const CTRL = 4;
/** Caps Lock and Num Lock, which kitty reports as modifiers. */
const LOCKS = 64 | 128;
const ALL_MODIFIERS = 255;

const BY_FINAL: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
};

const BY_NUMBER: Record<number, string> = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((n, i) => [n, `f${i + 1}`])),
};

/** rxvt ends a numbered key with its modifiers. */
const RXVT_MODIFIERS: Record<string, number> = { $: SHIFT, '^': CTRL, '@': CTRL | SHIFT };

const BY_CODE: Record<number, string> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  127: 'backspace',
};

const KITTY_KEYPAD_START = 57399;
const KITTY_KEYPAD = [
  ...'0123456789./*-+',
  ...'enter = , left right up down pageup pagedown home end insert delete'.split(' '),
];
/** Kitty's keys without text, such as media keys and the modifiers themselves. */
const isKittyFunctional = (code: number) => code >= 57344 && code <= 57454;

/** The key behind one character of plain input. */
export function characterKey(character: string, modifiers = 0): Press | null {
  const code = character.codePointAt(0) ?? 0;
  if (code >= 32 || BY_CODE[code]) return codeKey(code, modifiers);
  if (code === 0) return press('space', modifiers | CTRL);
  return press(String.fromCharCode(code + 64).toLowerCase(), modifiers | CTRL);
}

/** The key behind `ESC O final`. The lower-case finals are the keypad in application mode. */
export function ss3Key(final: string): Press | null {
  if (final === 'M') return press('enter', 0);
  if (final >= 'j' && final <= 'y') return codeKey(final.charCodeAt(0) - 64, 0);
  return press(BY_FINAL[final], 0);
}

/** The key behind `ESC [ parameters final`, in the legacy, modifyOtherKeys or kitty encoding. */
export function csiKey(parameters: string, final: string): Press | null {
  if (parameters === '[') return press(`f${final.charCodeAt(0) - 64}`, 0);
  if (!/^[\d;:]*$/.test(parameters)) return null;
  const fields = parameters.split(';').map((field) => field.split(':').map(Number));
  const [[code = 0, shifted, base] = [], [state, event] = [], [otherCode] = []] = fields;
  const modifiers = ((state || 1) - 1) & ~LOCKS;
  const isRelease = event === 3;
  // Bitwise operators would drop the high bits of a larger number, and leave the bare key.
  if (isRelease || (state ?? 0) > ALL_MODIFIERS + 1) return null;

  if (final === 'u') {
    // On a Cyrillic layout Ctrl+C arrives as Ctrl+С, with the Latin key as its base.
    if (modifiers & (CTRL | ALT)) return codeKey(code > 127 && base ? base : code, modifiers);
    return codeKey(modifiers & SHIFT && shifted ? shifted : code, modifiers);
  }
  if (final === '~') {
    return code === 27 && otherCode ? codeKey(otherCode, modifiers) : press(BY_NUMBER[code], modifiers);
  }
  if (final === 'Z') return press('tab', modifiers | SHIFT);
  const rxvt = RXVT_MODIFIERS[final];
  if (rxvt) return press(BY_NUMBER[code], rxvt);
  // A cursor position report looks like F3 with modifiers.
  if (final === 'R' || code > 1) return null;
  return press(BY_FINAL[final], modifiers);
}

function codeKey(code: number, modifiers: number): Press | null {
  const named = BY_CODE[code] ?? KITTY_KEYPAD[code - KITTY_KEYPAD_START];
  if (named && named.length > 1) return press(named, modifiers);
  if (!named && (code > 0x10ffff || isKittyFunctional(code))) return null;
  const character = named ?? String.fromCodePoint(code);
  if (/[\p{Cc}\p{Cs}]/u.test(character)) return null;
  if (modifiers & ~SHIFT) {
    const lower = character.toLowerCase();
    return press(character === ' ' ? 'space' : lower, lower === character ? modifiers : modifiers | SHIFT);
  }
  const text = modifiers ? character.toUpperCase() : character;
  return { name: text === ' ' ? 'space' : text, text };
}

/** Keys with Super, Hyper or Meta are dropped, so that they cannot pass for the bare key. */
function press(name: string | undefined, modifiers: number): Press | null {
  if (!name || modifiers & ~(SHIFT | ALT | CTRL)) return null;
  const prefix =
    (modifiers & CTRL ? 'ctrl+' : '') + (modifiers & ALT ? 'alt+' : '') + (modifiers & SHIFT ? 'shift+' : '');
  return { name: prefix + name, text: null };
}

import type { Key } from './input.ts';
import { isOfOtherScript, withShift } from './layouts.ts';

export type Press = Omit<Key, 'type' | 'at'>;

const SHIFT = 1;
export const ALT = 2;
const CTRL = 4;
/** Kitty reports it as a modifier, and Num Lock too. */
const CAPS_LOCK = 64;
const LOCKS = CAPS_LOCK | 128;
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
  const [[code = 0, shifted, base] = [], [state, event] = [], textCodes = []] = fields;
  const [otherCode] = textCodes;
  const withLocks = (state || 1) - 1;
  const modifiers = withLocks & ~LOCKS;
  const isRelease = event === 3;
  // Bitwise operators would drop the high bits of a larger number, and leave the bare key.
  if (isRelease || (state ?? 0) > ALL_MODIFIERS + 1) return null;

  if (final === 'u') {
    // On a Cyrillic layout Ctrl+C arrives as Ctrl+С, with the Latin key as its base.
    if (modifiers & ~SHIFT) return codeKey(code > 127 && base ? base : code, modifiers);
    return kittyKey({ code, shifted, base, textCodes }, withLocks);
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

interface KittyCodes {
  /** Of the key without Shift and Caps Lock. 0 for text that no key stands for, as from an input method. */
  code: number;
  shifted: number | undefined;
  /** Of the key in the same place on a US layout. */
  base: number | undefined;
  textCodes: number[];
}

/** A key with at most Shift and the locks. */
function kittyKey({ code, shifted, base, textCodes }: KittyCodes, state: number): Press | null {
  const shift = state & SHIFT;
  const given = textCodes.map((each) => codeKey(each, 0)?.text ?? '').join('');
  const unlocked = codeKey(shift && shifted ? shifted : code, shift);
  if (unlocked && unlocked.text === null) return unlocked;
  if (!unlocked?.text) return given === '' ? null : typing(given);

  const locked = shift ? unlocked.text.toLowerCase() : unlocked.text.toUpperCase();
  const text = given || (state & CAPS_LOCK ? locked : unlocked.text);
  // Some terminals leave the lock's bit out, and then only the text shows it.
  const capsLock = Boolean(state & CAPS_LOCK) || (text !== unlocked.text && text === locked);
  const usKey = base && base < 127 && isOfOtherScript(text) ? codeKey(base, 0)?.text : null;
  const meant = usKey ? (shift ? withShift(usKey) : usKey) : text === locked ? unlocked.name : undefined;
  const key = typing(text);
  return { ...key, ...(meant && meant !== key.name ? { base: meant } : {}), capsLock };
}

/** A word that comes at once must not pass for the key of that name, or for its first letter. */
function typing(text: string): Press {
  return { name: text === ' ' ? 'space' : Array.from(text).length === 1 ? text : 'typing', text };
}

function codeKey(code: number, modifiers: number): Press | null {
  const named = BY_CODE[code] ?? KITTY_KEYPAD[code - KITTY_KEYPAD_START];
  if (named && named.length > 1) return press(named, modifiers);
  if (!named && (code > 0x10ffff || isKittyFunctional(code))) return null;
  const character = named ?? String.fromCodePoint(code);
  if (/[\p{Cc}\p{Cs}]/u.test(character)) return null;
  if (modifiers & ~SHIFT) {
    const lower = character.toLowerCase();
    const key = press(character === ' ' ? 'space' : lower, modifiers);
    if (!key || lower === character || modifiers & SHIFT) return key;
    // A capital without Shift: xterm means Caps Lock by that, and tmux means Shift.
    return { ...key, ...press(lower, modifiers | SHIFT), base: key.name };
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

import { revealLine } from '../../terminal/clean.ts';
import type { Action } from './action.ts';

const LABELS = new Map(
  Object.entries({
    escape: 'Esc',
    pageup: 'PgUp',
    pagedown: 'PgDn',
    up: '↑',
    down: '↓',
    left: '←',
    right: '→',
  }),
);

/** `ctrl+t` is written `Ctrl+T`. A character stands for itself. */
export function keyLabel(name: string): string {
  if (Array.from(name).length === 1) return revealLine(name);
  const capitalized = (part: string) => part.charAt(0).toUpperCase() + part.slice(1);
  return revealLine(name.replace(/[^+]+/g, (part) => LABELS.get(part) ?? capitalized(part)));
}

const NAMED_KEY =
  /^(space|enter|tab|escape|backspace|delete|insert|up|down|left|right|home|end|pageup|pagedown|f[1-9]|f1[0-2])$/;
const MODIFIERS = ['ctrl', 'alt', 'shift'];
/** Most terminals send the same byte for these as for the named key. */
const SAME_BYTE = new Map([
  ['ctrl+m', 'enter'],
  ['ctrl+i', 'tab'],
  ['ctrl+[', 'escape'],
  ['ctrl+h', 'backspace'],
]);

/** The decoder's name for a key as a person writes it, or as the screen does. Null if there is no such key. */
export function readKey(written: string): string | null {
  const [, prefix = '', last = ''] = /^((?:[a-z]+\+)*)(.+)$/is.exec(written) ?? [];
  const given = prefix.toLowerCase().split('+').slice(0, -1);
  if (!given.every((modifier) => MODIFIERS.includes(modifier))) return null;
  const lower = last.toLowerCase();
  const named = [...LABELS].find(([, label]) => label.toLowerCase() === lower)?.[0] ?? lower;
  const isPrintable = !NAMED_KEY.test(named);
  if (isPrintable && !/^[^\p{C}\p{Z}\p{M}]$/u.test(last)) return null;
  const modifiers = MODIFIERS.filter((modifier) => given.includes(modifier));
  if (isPrintable && modifiers.length === 0) return last;
  // Which character Shift makes of anything but a letter depends on the keyboard.
  if (isPrintable && modifiers.join() === 'shift')
    return lower === last.toUpperCase() ? null : last.toUpperCase();
  const name = [...modifiers, named].join('+');
  return SAME_BYTE.get(name) ?? name;
}

export function isCharacter(name: string): boolean {
  return name === 'space' || Array.from(name).length === 1;
}

export function allKeys({ keys, keysLabel }: Action): string[] {
  return keysLabel ? [keysLabel] : keys.map(keyLabel);
}

export function mainKey(action: Action): string {
  return allKeys(action)[0] ?? '';
}

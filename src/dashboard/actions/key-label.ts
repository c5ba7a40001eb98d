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

export function allKeys({ keys, keysLabel }: Action): string[] {
  return keysLabel ? [keysLabel] : keys.map(keyLabel);
}

export function mainKey(action: Action): string {
  return allKeys(action)[0] ?? '';
}

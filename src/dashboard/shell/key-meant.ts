/** Which key the person meant, on a layout that is not Latin or with Caps Lock on. */

import type { Key } from '../../terminal/input.ts';
import { isOfOtherScript } from '../../terminal/layouts.ts';
import type { Keystroke } from '../core/guard.ts';
import { actionFor } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';

/** The one under the finger, unless the person has bound the very character. */
export function keyMeant(scene: Scene, { name, base, capsLock }: Key): string {
  return base && (capsLock || !actionFor(scene, name)) ? base : name;
}

export function letterCaseOf(scene: Scene, { text, capsLock }: Key, meant: string): Keystroke['letterCase'] {
  if (text === null || text.toLowerCase() === text.toUpperCase()) return null;
  if (capsLock !== undefined || text === text.toLowerCase()) return 'small';
  return !actionFor(scene, meant) && actionFor(scene, meant.toLowerCase()) ? 'stray' : 'capital';
}

/**
 * A stray capital does not act as its small letter: a sentence that starts with `S` would then open the composer,
 * and a run of `Y` would pass for the two keys that approve a dangerous command.
 */
export function whyUnbound({ name, text, letterCase }: Keystroke): string | null {
  if (letterCase === 'stray') return `Caps Lock? The key is ${name.toLowerCase()}.`;
  return name === text && isOfOtherScript(text) ? 'switch to a Latin layout.' : null;
}

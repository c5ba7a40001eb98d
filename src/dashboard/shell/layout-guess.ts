/**
 * Where the terminal names no key, the one under a Cyrillic letter is a guess: `н` is on Y or on N, and Y approves
 * what N denies. So the guess is shown before it first decides, and decides nothing once other letters speak against it.
 */

import type { Key } from '../../terminal/input.ts';
import { type Change, notify } from '../core/change.ts';
import { type Guard, isGuarded, type Keystroke } from '../core/guard.ts';
import { actionFor } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';

type LayoutGuess = 'untried' | 'doubted' | 'accepted';

declare module '../core/view.ts' {
  interface View {
    layoutGuess: LayoutGuess;
  }
}

/** Long enough to read one line, and press a key. */
const TIME_TO_OBJECT_MS = 2000;

/** A letter that is part of typing tells something only if the guessed layout lacks it. */
export function guessAfter(
  scene: Scene,
  { base, rival }: Key,
  { name, role }: Keystroke,
  isProse: boolean,
): LayoutGuess {
  const { layoutGuess } = scene.view;
  if (!rival) return layoutGuess;
  if (!base) return 'doubted';
  if (isProse || role === 'text' || name !== base) return layoutGuess;
  const fitsRival = actionFor(scene, rival) !== undefined;
  if (role === 'unbound') return fitsRival ? 'doubted' : layoutGuess;
  return layoutGuess === 'doubted' && !fitsRival && !isGuarded(role) ? 'untried' : layoutGuess;
}

/** For a key that the guard is about to let through. The texts fit one row of 40 columns. */
export function checkGuess(
  scene: Scene,
  { name, base, rival }: Key,
  stroke: Keystroke,
  guard: Guard,
): Change {
  const { role } = stroke;
  if (!guard.waiting || !rival || stroke.name !== base || !isGuarded(role)) return {};
  const { layoutGuess } = scene.view;
  if (layoutGuess === 'doubted')
    return {
      guard: { ...guard, waiting: null },
      ...notify('ignored', `Ignored ${name}: ${base} or ${rival}? Use a Latin layout.`),
    };
  if (layoutGuess === 'accepted' || role !== 'decision' || !actionFor(scene, rival)) return {};
  return {
    guard: { ...guard, waiting: { ...guard.waiting, silenceMs: TIME_TO_OBJECT_MS, isGuess: true } },
    ...notify('ignored', `Taking ${name} for ${base}, not ${rival}. Esc cancels.`),
  };
}

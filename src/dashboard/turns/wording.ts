import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';

/** `turn 3`, `turns 3 and 4`, `turns 3 to 6`. */
export function describeTurns(numbers: readonly number[]): string {
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  if (numbers.length < 2) return `turn ${first}`;
  return `turns ${first} ${numbers.length === 2 ? 'and' : 'to'} ${last}`;
}

/** The keys from where the person is. */
export function undoAdvice(scene: Scene): string {
  const { type } = scene.view.focus;
  const open = keyOf(scene, type === 'diff' ? 'diff.rewind' : 'rewind.open') || '/rewind';
  const leave = type === 'composer' ? [keyOf(scene, 'composer.leave')] : [];
  return `To undo: ${[...leave, open, keyOf(scene, 'rewind.undo')].join(', ')}.`;
}

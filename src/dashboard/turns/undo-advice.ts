import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';

/** The keys from where the person is. */
export function undoAdvice(scene: Scene): string {
  const { type } = scene.view.focus;
  const open = keyOf(scene, type === 'diff' ? 'diff.rewind' : 'rewind.open') || '/rewind';
  const leave = type === 'composer' ? [keyOf(scene, 'composer.leave')] : [];
  return `To undo: ${[...leave, open, keyOf(scene, 'rewind.undo')].join(', ')}.`;
}

import type { Scene } from '../scene.ts';
import type { Action, Outcome } from './action.ts';

interface Movable {
  /** What one step passes: a session, a line. */
  unit: string;
  page(scene: Scene): number;
  /** An infinite distance goes to an end. */
  move(scene: Scene, distance: number): Outcome;
  /** Replaces the keys for one step down and up. */
  steps?: [down: string[], up: string[]];
}

/** The keys that move alike in everything that is longer than its window. */
export function motions(prefix: string, { unit, page, move, steps }: Movable): Action[] {
  const [down, up] = steps ?? [
    ['j', 'down'],
    ['k', 'up'],
  ];
  const pageOf = (scene: Scene) => Math.max(1, page(scene));
  const action = (
    name: string,
    keys: string[],
    title: string,
    distance: (scene: Scene) => number,
  ): Action => ({
    id: `${prefix}.${name}`,
    keys,
    title,
    caution: 'harmless',
    run: (scene) => move(scene, distance(scene)),
  });
  return [
    action('down', down, `Down one ${unit}`, () => 1),
    action('up', up, `Up one ${unit}`, () => -1),
    action('page-down', ['pagedown'], 'Down one page', pageOf),
    action('page-up', ['pageup'], 'Up one page', (scene) => -pageOf(scene)),
    action('start', ['g', 'home'], 'To the start', () => Number.NEGATIVE_INFINITY),
    action('end', ['G', 'end'], 'To the end', () => Number.POSITIVE_INFINITY),
  ];
}

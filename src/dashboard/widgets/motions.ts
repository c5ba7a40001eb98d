import type { Action, ActionResult } from '../core/action.ts';
import type { Change } from '../core/change.ts';
import { bodyOf } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { HavingVerbs } from '../core/view.ts';
import { scrolledBy } from './body.ts';

export type MotionVerb = 'down' | 'up' | 'page-down' | 'page-up' | 'start' | 'end';
export type PagingVerb = MotionVerb | 'read-on';

interface Movable {
  /** What one step passes: a session, a line. */
  unit: string;
  /** How many steps fill the window, if not as many as the body shows. */
  screenful?(scene: Scene): number;
  /** An infinite distance goes to an end. */
  move(scene: Scene, distance: number): ActionResult;
  /** Replaces the keys for one step down and up. */
  steps?: [down: string[], up: string[]];
}

/** The keys that move alike in everything that is longer than its window. */
export function motions(
  prefix: HavingVerbs<MotionVerb>,
  { unit, screenful = bodyHeight, move, steps }: Movable,
): Action[] {
  const [down, up] = steps ?? [
    ['j', 'down'],
    ['k', 'up'],
  ];
  const stride = (scene: Scene) => Math.max(1, screenful(scene));
  const action = (
    name: MotionVerb,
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
    action('page-down', ['pagedown'], 'Down one page', stride),
    action('page-up', ['pageup'], 'Up one page', (scene) => -stride(scene)),
    action('start', ['g', 'home'], 'To the start', () => Number.NEGATIVE_INFINITY),
    action('end', ['G', 'end'], 'To the end', () => Number.POSITIVE_INFINITY),
  ];
}

export function bodyHeight(scene: Scene): number {
  return bodyOf(scene)?.height ?? 1;
}

/** The keys that read a page of text, whose state has a `scroll`. `hint` is what the footer calls reading on. */
export function paging(prefix: HavingVerbs<PagingVerb>, hint = 'read on'): Action[] {
  const move = (scene: Scene, lines: number): Change => {
    const { focus } = scene.view;
    return 'scroll' in focus ? { focus: { ...focus, scroll: scrolledBy(scene, lines) } } : {};
  };
  return [
    {
      id: `${prefix}.read-on`,
      keys: ['space'],
      title: 'Read on',
      hint: (scene) => (bodyOf(scene)?.below ? hint : null),
      run: (scene) => move(scene, bodyHeight(scene)),
    },
    ...motions(prefix, { unit: 'line', move }),
  ];
}

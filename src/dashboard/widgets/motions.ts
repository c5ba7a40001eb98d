import type { Action, ActionResult } from '../core/action.ts';
import type { Change } from '../core/change.ts';
import { bodyOf } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { HavingVerbs } from '../core/view.ts';
import { scrolledBy } from './body.ts';

export type MotionVerb = 'down' | 'up' | 'page-down' | 'page-up' | 'start' | 'end';
export type PagingVerb = MotionVerb | 'read-on';
export type ConfirmationVerb = Exclude<PagingVerb, 'end'>;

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
export function motions(prefix: HavingVerbs<MotionVerb>, movable: Movable): Action[] {
  return [...motionsWithoutEnd(prefix, movable), toEnd(prefix, movable.move)];
}

function toEnd(prefix: HavingVerbs<'end'>, move: Movable['move']): Action {
  const run = (scene: Scene) => move(scene, Number.POSITIVE_INFINITY);
  return { id: `${prefix}.end`, keys: ['G', 'end'], title: 'To the end', caution: 'harmless', run };
}

function motionsWithoutEnd(
  prefix: HavingVerbs<Exclude<MotionVerb, 'end'>>,
  { unit, screenful = bodyHeight, move, steps }: Movable,
): Action[] {
  const [down, up] = steps ?? [
    ['j', 'down'],
    ['k', 'up'],
  ];
  const stride = (scene: Scene) => Math.max(1, screenful(scene));
  const action = (
    name: Exclude<MotionVerb, 'end'>,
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
  ];
}

export function bodyHeight(scene: Scene): number {
  return bodyOf(scene)?.height ?? 1;
}

function scrollText(scene: Scene, lines: number): Change {
  const { focus } = scene.view;
  return 'scroll' in focus ? { focus: { ...focus, scroll: scrolledBy(scene, lines) } } : {};
}

/** The keys that read a page of text, whose state has a `scroll`. `hint` is what the footer calls reading on. */
export function paging(prefix: HavingVerbs<PagingVerb>, hint?: string): Action[] {
  return [...confirmationPaging(prefix, hint), toEnd(prefix, scrollText)];
}

/** Without the jump to the end, which would pass the consequences unseen. */
export function confirmationPaging(prefix: HavingVerbs<ConfirmationVerb>, hint = 'read on'): Action[] {
  return [
    {
      id: `${prefix}.read-on`,
      keys: ['space'],
      title: 'Read on',
      hint: (scene) => (bodyOf(scene)?.below ? hint : null),
      run: (scene) => scrollText(scene, bodyHeight(scene)),
    },
    ...motionsWithoutEnd(prefix, { unit: 'line', move: scrollText }),
  ];
}

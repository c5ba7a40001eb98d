import { type Scrolled, scrolledBy } from '../pages/page.ts';
import type { Scene } from '../scene.ts';
import type { Action, Outcome } from './action.ts';
import { keyOf } from './lookup.ts';
import { motions } from './motions.ts';

export interface Paged {
  /** The start of its actions' ids. */
  name: string;
  page(scene: Scene): Scrolled | null;
  /** What the footer calls reading on. */
  hint?: string;
  scrollTo(scene: Scene, top: number): Outcome;
}

/** The keys that read a page of text. */
export function paging({ name, page, scrollTo, hint = 'read on' }: Paged): Action[] {
  const height = (scene: Scene) => page(scene)?.height ?? 1;
  const move = (scene: Scene, lines: number) => {
    const shown = page(scene);
    return shown ? scrollTo(scene, scrolledBy(shown, lines)) : {};
  };
  return [
    {
      id: `${name}.read-on`,
      keys: ['space'],
      title: 'Read on',
      hint: (scene) => (page(scene)?.below ? hint : null),
      run: (scene) => move(scene, height(scene)),
    },
    ...motions(name, { unit: 'line', page: height, move }),
  ];
}

/** A jump to the end would pass the consequences unseen. */
export function reviewPaging(review: Paged): Action[] {
  return paging(review).filter(({ id }) => id !== `${review.name}.end`);
}

/** Why a review cannot be decided yet, if it cannot. `shown` is null while it is unreadable. */
export function whyUnread(scene: Scene, { name, page }: Paged, shown: string | null): string | null {
  if (shown === null) return 'Enlarge the window to read it.';
  return page(scene)?.below ? `Read to the end first: ${keyOf(scene, `${name}.read-on`)}.` : null;
}

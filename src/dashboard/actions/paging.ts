import type { Page } from '../pages/page.ts';
import type { Scene } from '../scene.ts';
import { type Action, clamp, type Outcome } from './action.ts';
import { keyOf } from './lookup.ts';
import { moves } from './motions.ts';

export interface Paged {
  /** The start of its actions' ids. */
  name: string;
  page(scene: Scene): Page | null;
  scrollTo(scene: Scene, top: number): Outcome;
}

/** The keys that read a page of text. */
export function paging({ name, page, scrollTo }: Paged): Action[] {
  const height = (scene: Scene) => page(scene)?.height ?? 1;
  const move = (scene: Scene, lines: number) => {
    const shown = page(scene);
    return shown ? scrollTo(scene, clamp(shown.top + lines, 0, shown.top + shown.below)) : {};
  };
  return [
    {
      id: `${name}.read-on`,
      keys: ['space'],
      title: 'Read on',
      hint: (scene) => (page(scene)?.below ? 'read on' : null),
      run: (scene) => move(scene, height(scene)),
    },
    ...moves(name, { unit: 'line', page: height, move }),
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

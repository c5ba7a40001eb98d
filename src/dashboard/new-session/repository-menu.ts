/** The menu of recent repositories, from which a digit picks one. */

import { cleanLine } from '../../terminal/clean.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  backKey,
  type Handler,
  withFocus,
} from '../core/action.ts';
import type { Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { chosenPlace, describePlace, isSamePlace, movedTo } from './place.ts';
import { lastChoicesIn, OFFERED_PLACES, offeredPlaces } from './recent.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `menu` is the entry under the cursor, while the menu is open. */
    form: { menu?: number };
  }
  interface ActionIds {
    repository: 'pick' | 'take' | 'down' | 'up' | 'close';
  }
}

const CLOSED = { type: 'form' } as const;

export function repositoryMenu(scene: Scene, { menu }: FocusOn<'form'>) {
  if (menu === undefined) return null;
  const entries = offeredPlaces(scene).map((place, index) => {
    const { agent, settings, worktree } = lastChoicesIn(scene, place) ?? {};
    const detail = [agent, settings?.model, worktree && 'worktree'].filter(Boolean).join(' · ');
    return { label: cleanLine(`${index + 1} ${describePlace(scene, place)}`), detail: cleanLine(detail) };
  });
  return { title: 'Recent repositories', entries, index: Math.min(menu, entries.length - 1) };
}

function pick(scene: Scene, index: number): ActionResult {
  const place = offeredPlaces(scene)[index];
  if (!place) return 'No repository has that number.';
  return { focus: CLOSED, form: { ...movedTo(scene, scene.view.form, place), field: 'message' } };
}

function move(step: -1 | 1): Handler {
  return withFocus('form', (scene, { menu = 0 }) => {
    const { length } = offeredPlaces(scene);
    return { focus: { type: 'form', menu: (menu + step + length) % length } };
  });
}

export const OPEN_REPOSITORIES: Action = {
  id: 'form.repository',
  keys: ['ctrl+t'],
  spareKeys: [],
  title: 'Pick a recent repository',
  hint: 'repository',
  run(scene) {
    if (scene.view.form.isSubmitting) return 'The session is starting.';
    const menu = offeredPlaces(scene).findIndex((place) => !isSamePlace(place, chosenPlace(scene)));
    return menu < 0
      ? 'There is no other recent repository. Type a directory.'
      : { focus: { type: 'form', menu } };
  },
};

export const REPOSITORIES: ActionGroup = {
  title: 'Recent repositories',
  actions: [
    {
      id: 'repository.pick',
      keys: Array.from({ length: OFFERED_PLACES }, (_, index) => String(index + 1)),
      fixed: true,
      keysLabel: `1-${OFFERED_PLACES}`,
      title: 'Pick that one',
      hint: 'pick',
      run: (scene, key) => pick(scene, Number(key) - 1),
    },
    {
      id: 'repository.take',
      keys: ['enter', 'tab'],
      title: 'Pick the one under the cursor',
      hint: 'choose',
      run: withFocus('form', (scene, { menu = 0 }) => pick(scene, menu)),
    },
    { id: 'repository.down', keys: ['down', 'ctrl+t', 'ctrl+n'], title: 'Next', hint: 'next', run: move(1) },
    { id: 'repository.up', keys: ['up', 'ctrl+p'], title: 'Previous', run: move(-1) },
    backKey('repository.close', 'Close the menu', () => ({ focus: CLOSED })),
  ],
};

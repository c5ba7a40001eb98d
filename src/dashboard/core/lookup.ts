/** Reads the action table for the keys and the footer. */

import type { Action, ActionTable } from './action.ts';
import { ANYWHERE } from './anywhere.ts';
import { mainKey } from './key-label.ts';
import { oncePer } from './memo.ts';
import { focusedPage, type Keymap } from './page.ts';
import { perScene, type Scene } from './scene.ts';
import type { ActionId, PageName } from './view.ts';

export function keymapOf(scene: Scene): Keymap<PageName> | undefined {
  return focusedPage(scene).keymaps.findLast(({ when }) => when?.(scene, scene.view.focus) ?? true);
}

const byId = oncePer(
  (table: ActionTable) =>
    new Map(table.flatMap(({ actions }) => actions.map((action) => [action.id, action]))),
);

/** The table has them as they are rebound, and only those that serve the dashboard's purpose. */
export const actionsInReach = perScene((scene): Action[] =>
  [...(keymapOf(scene)?.groups ?? []), ANYWHERE].flatMap(({ actions }) =>
    actions.flatMap(({ id }) => actionNamed(scene, id) ?? []),
  ),
);

export function applies(action: Action, scene: Scene): boolean {
  return action.applies?.(scene) ?? true;
}

export function actionFor(scene: Scene, key: string): Action | undefined {
  return actionsInReach(scene).find((action) => action.keys.includes(key) && applies(action, scene));
}

/** Undefined if the dashboard's purpose leaves it out. */
export function actionNamed(scene: Scene, id: ActionId): Action | undefined {
  const action = byId(scene.actions).get(id);
  return action?.keysNow ? { ...action, keys: action.keysNow(scene, action.keys) } : action;
}

/** How to write an action's key on screen. Empty if it has none here. */
export function keyOf(scene: Scene, id: ActionId): string {
  const action = actionNamed(scene, id);
  return action ? mainKey(action) : '';
}

/** A fact, and then the key for the next step if there is one: `Idle · s sends a message`. */
export function withAdvice(scene: Scene, fact: string, id: ActionId, step: string): string {
  const key = keyOf(scene, id);
  const wouldBeTyped = keymapOf(scene)?.takesText && key.length === 1;
  return key === '' || wouldBeTyped ? fact : `${fact} · ${key} ${step}`;
}

export interface Hint {
  id: ActionId;
  key: string;
  label: string;
}

/** What can be done now, the most particular first. */
export function hintsOf(scene: Scene): Hint[] {
  return actionsInReach(scene).flatMap((action) => {
    const { hint, keys } = action;
    const [key = ''] = keys;
    const label = typeof hint === 'function' ? hint(scene) : hint;
    if (!label || actionFor(scene, key) !== action) return [];
    const isAvailable = action.isAvailable?.(scene) ?? typeof action.run(scene, key) !== 'string';
    return isAvailable ? [{ id: action.id, key: mainKey(action), label }] : [];
  });
}

/** Reads the action table for the keys and the footer. */
import { hasNoSessions, perScene, type Scene } from '../scene.ts';
import type { Action, Scope } from './action.ts';
import { mainKey } from './key-label.ts';

/** The scopes whose keys work now. The first that has a key gets it. */
export function scopesOf(scene: Scene): Scope[] {
  const { focus, pane } = scene.view;
  switch (focus.type) {
    case 'pane':
      return [hasNoSessions(scene) ? 'welcome' : pane, 'session', 'panes', 'anywhere'];
    case 'composer':
    case 'form':
      return ['text', focus.type, 'anywhere'];
    case 'message':
    case 'rename':
    case 'filter':
      return ['text', 'prompt', 'anywhere'];
    case 'approval':
      return focus.writing ? ['text', 'prompt', 'anywhere'] : ['approval', 'anywhere'];
    default:
      return [focus.type, 'anywhere'];
  }
}

const actionsInReach = perScene((scene): Action[] =>
  scopesOf(scene).flatMap((wanted) => scene.actions.find(({ scope }) => scope === wanted)?.actions ?? []),
);

export function applies(action: Action, scene: Scene): boolean {
  return action.applies?.(scene) ?? true;
}

export function actionFor(scene: Scene, key: string): Action | undefined {
  return actionsInReach(scene).find((action) => action.keys.includes(key) && applies(action, scene));
}

/** How to write an action's key in a sentence on screen. */
export function keyOf({ actions }: Scene, id: string): string {
  for (const group of actions) {
    const action = group.actions.find((candidate) => candidate.id === id);
    if (action) return mainKey(action);
  }
  throw new Error(`No action is named ${id}.`);
}

export interface Hint {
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
    return isAvailable ? [{ key: mainKey(action), label }] : [];
  });
}

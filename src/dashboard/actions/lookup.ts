/** Reads the action table for the keys and the footer. */

import { hasNoSessions, perScene, type Scene } from '../scene.ts';
import { menuOf } from '../writing/completion.ts';
import type { Action, Scope } from './action.ts';
import { mainKey } from './key-label.ts';

interface Place {
  /** The first that has a key gets it. */
  scopes: Scope[];
  takesText: boolean;
}

const keysOnly = (...scopes: Scope[]): Place => ({ scopes: [...scopes, 'anywhere'], takesText: false });
const typing = (...scopes: Scope[]): Place => ({ ...keysOnly(...scopes), takesText: true });

/** Everywhere that the focus can be, with the scopes whose keys work there. */
export const PLACES = {
  list: keysOnly('list', 'session', 'panes'),
  transcript: keysOnly('transcript', 'session', 'panes'),
  outbox: keysOnly('outbox', 'session', 'panes'),
  welcome: keysOnly('welcome', 'session', 'panes'),
  approval: keysOnly('approval', 'popup'),
  popup: keysOnly('popup'),
  confirm: keysOnly('confirm'),
  help: keysOnly('help'),
  usage: keysOnly('usage'),
  grants: keysOnly('grant-controls', 'grants'),
  ledger: keysOnly('ledger'),
  grantReview: keysOnly('grant-review'),
  goal: keysOnly('goal-controls', 'goal'),
  goalReview: keysOnly('goal-review'),
  diff: keysOnly('diff-controls', 'diff'),
  diffText: typing('text', 'diff-text'),
  landing: keysOnly('landing'),
  landingText: typing('text', 'landing-text'),
  import: typing('import'),
  handoff: typing('text', 'handoff'),
  goalForm: typing('text', 'goal-form'),
  grantForm: typing('grant-form'),
  composer: typing('text', 'composer'),
  completion: typing('completion', 'text', 'composer'),
  form: typing('text', 'form'),
  prompt: typing('text', 'prompt'),
  search: typing('search'),
  palette: typing('palette'),
};

function placeOf(scene: Scene): keyof typeof PLACES {
  const { focus, pane } = scene.view;
  switch (focus.type) {
    case 'pane':
      if (scene.purpose.type === 'answer') return 'popup';
      return hasNoSessions(scene) ? 'welcome' : pane;
    case 'composer':
      return menuOf(scene) ? 'completion' : 'composer';
    case 'message':
    case 'rename':
    case 'export':
    case 'filter':
      return 'prompt';
    case 'approval':
      return focus.writing ? 'prompt' : 'approval';
    case 'diff':
      return focus.writing ? 'diffText' : 'diff';
    case 'landing':
      return focus.writing ? 'landingText' : 'landing';
    case 'grant-form':
      return focus.review ? 'grantReview' : 'grantForm';
    case 'goal-form':
      return focus.review ? 'goalReview' : 'goalForm';
    default:
      return focus.type;
  }
}

export function scopesOf(scene: Scene): Scope[] {
  return PLACES[placeOf(scene)].scopes;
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

/** Undefined if the dashboard's purpose leaves it out. */
export function actionNamed({ actions }: Scene, id: string): Action | undefined {
  for (const group of actions) {
    const action = group.actions.find((candidate) => candidate.id === id);
    if (action) return action;
  }
  return undefined;
}

/** How to write an action's key on screen. Empty if it has none here. */
export function keyOf(scene: Scene, id: string): string {
  const action = actionNamed(scene, id);
  return action ? mainKey(action) : '';
}

/** A fact, and then the key for the next step if there is one: `Idle · s sends a message`. */
export function withAdvice(scene: Scene, fact: string, id: string, step: string): string {
  const key = keyOf(scene, id);
  return key === '' ? fact : `${fact} · ${key} ${step}`;
}

/** The key that leads to the approval bar from where the focus is. Empty if none does. */
export function inboxKey(scene: Scene): string {
  const ways = ['inbox.focus', 'composer.inbox'].flatMap((id) => actionNamed(scene, id) ?? []);
  const way = ways.find((action) => actionFor(scene, action.keys[0] ?? '') === action);
  return way ? mainKey(way) : '';
}

export function recallAdvice(scene: Scene): string {
  const key = keyOf(scene, 'composer.older');
  return key && `${key} in the composer brings your text back.`;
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

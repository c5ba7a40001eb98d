import { whyNotDriven, whyNotOwned } from '../../model/elsewhere.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { type Change, notify } from './change.ts';
import type { Caution } from './guard.ts';
import { type Scene, selectedRecord } from './scene.ts';
import { type ActionId, type FocusOn, isFocusOn, PANE, type PageName } from './view.ts';

declare module './scene.ts' {
  interface SceneSetup {
    actions: ActionTable;
  }
}

/** A `Purpose`, with the watching of all sessions told from that of one. */
type Audience = 'manage' | 'watch-all' | 'watch-one' | 'answer';

export const MANAGING: readonly Audience[] = ['manage'];
export const WATCHING: readonly Audience[] = ['manage', 'watch-all', 'watch-one'];
export const WATCHING_ALL: readonly Audience[] = ['manage', 'watch-all'];
export const ANSWERING: readonly Audience[] = ['manage', 'answer'];
export const EVERYONE: readonly Audience[] = [...WATCHING, 'answer'];

/** What an action would change, or the reason why it is not available. */
export type ActionResult = Change | string;

/** Pure, so the footer and the palette can run it just to learn whether it is available. */
export type Handler = (scene: Scene, key: string) => ActionResult;

export interface Action {
  id: ActionId;
  keys: readonly string[];
  /**
   * Marks a default that is newer than people's own keys, and so gives way to them.
   * It then takes the first of these that is free, or else goes without.
   */
  spareKeys?: readonly string[];
  /** Its keys cannot be rebound. */
  fixed?: true;
  /** The action whose keys it has, whatever those are rebound to. */
  sameKeysAs?: ActionId;
  /** Its keys at this moment, out of those that it is bound to. */
  keysNow?(scene: Scene, bound: readonly string[]): readonly string[];
  /** For the help and the key reference, where the keys' own names would mislead. */
  keysLabel?: string;
  title: string;
  /** A word or two for the footer. An action without one, or that is unavailable, is not shown there. */
  hint?: string | ((scene: Scene) => string | null);
  /** `plain` if left out. */
  caution?: Caution;
  /** For a decision on more than the page shows to all of its keys: names that, while it is on screen. */
  shown?(scene: Scene): string | null;
  /** Lists it in the palette, with what it does from there if that differs. */
  palette?: true | Handler;
  /** False where it makes no sense at all. Its keys then go to the next action that has them. */
  applies?(scene: Scene): boolean;
  /** Answers the footer in place of a `run` that is too costly to try for every frame. */
  isAvailable?(scene: Scene): boolean;
  /** In place of its group's. */
  serves?: readonly Audience[];
  run: Handler;
}

export interface ActionGroup {
  title: string;
  /** `MANAGING` if left out, so that no action reaches a watching pane or a popup by oversight. */
  serves?: readonly Audience[];
  actions: readonly Action[];
}

export type ActionTable = readonly ActionGroup[];

export function attempt(run: Handler, scene: Scene, key: string): Change {
  const outcome = run(scene, key);
  return typeof outcome === 'string' ? notify('ignored', outcome) : outcome;
}

export function withSession(
  run: (scene: Scene, record: SessionRecord, key: string) => ActionResult,
): Handler {
  return (scene, key) => {
    const record = selectedRecord(scene);
    return record ? run(scene, record, key) : 'No session is selected.';
  };
}

/** Unless something else drives the selected session. */
export function whenDriven(run: Handler): Handler {
  return withSession((scene, { session }, key) => whyNotDriven(session) ?? run(scene, key));
}

/** Unless the selected session belongs to something else. */
export function whenOwned(run: Handler): Handler {
  return withSession((scene, { session }, key) => whyNotOwned(session) ?? run(scene, key));
}

export function withFocus<T extends PageName>(
  type: T,
  run: (scene: Scene, focus: FocusOn<T>, key: string) => ActionResult,
): Handler {
  return (scene, key) => {
    const { focus } = scene.view;
    return isFocusOn(focus, type) ? run(scene, focus, key) : 'That does nothing here.';
  };
}

/** Esc, which only ever goes back: to the panes, unless `run` says otherwise. */
export function backKey(id: ActionId, title: string, run: Handler = () => ({ focus: PANE })): Action {
  return { id, keys: ['escape'], title, hint: 'back', run };
}

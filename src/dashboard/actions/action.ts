import { whyNotDriven, whyNotOwned } from '../../model/elsewhere.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { type Change, notify } from '../change.ts';
import type { Caution } from '../input/guard.ts';
import { isAnyConnected, whyAway } from '../machines/machines.ts';
import { type Scene, selectedRecord } from '../scene.ts';
import { type Focus, type FocusOn, isFocusOn } from '../view.ts';

/** What an action would change, or the reason why it is not available. */
export type Outcome = Change | string;

/** Pure, so the footer and the palette can run it just to learn whether it is available. */
export type Run = (scene: Scene, key: string) => Outcome;

export interface Action {
  id: string;
  keys: readonly string[];
  /** Its keys cannot be rebound. */
  fixed?: true;
  /** The action whose keys it has, whatever those are rebound to. */
  sameKeysAs?: string;
  /** For the help and the key reference, where the keys' own names would mislead. */
  keysLabel?: string;
  title: string;
  /** A word or two for the footer. An action without one, or that is unavailable, is not shown there. */
  hint?: string | ((scene: Scene) => string | null);
  /** `plain` if left out. */
  caution?: Caution;
  /** Lists it in the palette, with what it does from there if that differs. */
  palette?: true | Run;
  /** False where it makes no sense at all. Its keys then go to the next action that has them. */
  applies?(scene: Scene): boolean;
  /** Answers the footer in place of a `run` that is too costly to try for every frame. */
  isAvailable?(scene: Scene): boolean;
  run: Run;
}

export type Scope =
  | 'session'
  | 'list'
  | 'transcript'
  | 'outbox'
  | 'panes'
  | 'approval'
  | 'composer'
  | 'completion'
  | 'search'
  | 'text'
  | 'prompt'
  | 'form'
  | 'grant-form'
  | 'grant-review'
  | 'grants'
  | 'grant-controls'
  | 'ledger'
  | 'goal-form'
  | 'goal-review'
  | 'goal'
  | 'goal-controls'
  | 'diff'
  | 'diff-controls'
  | 'diff-text'
  | 'landing'
  | 'landing-text'
  | 'import'
  | 'handoff'
  | 'confirm'
  | 'palette'
  | 'help'
  | 'usage'
  | 'welcome'
  | 'popup'
  | 'anywhere';

export interface ActionGroup {
  scope: Scope;
  title: string;
  actions: readonly Action[];
}

export type ActionTable = readonly ActionGroup[];

export function attempt(run: Run, scene: Scene, key: string): Change {
  const outcome = run(scene, key);
  return typeof outcome === 'string' ? notify('ignored', outcome) : outcome;
}

export function tryLater(why: string): string {
  return `${why} Try again soon.`;
}

/** Unless the machine where it would act is away. Nothing waits for one. */
export function whenConnected(run: Run): Run {
  return (scene, key) => {
    const why = whyAway(scene);
    return why ? tryLater(why) : run(scene, key);
  };
}

/** For what is about all machines at once. */
export function whenAnyConnected(run: Run): Run {
  return (scene, key) => (isAnyConnected(scene) ? run : whenConnected(run))(scene, key);
}

export function withSession(run: (scene: Scene, record: SessionRecord, key: string) => Outcome): Run {
  return (scene, key) => {
    const record = selectedRecord(scene);
    return record ? run(scene, record, key) : 'No session is selected.';
  };
}

/** Unless something else drives the selected session. */
export function whenDriven(run: Run): Run {
  return withSession((scene, { session }, key) => whyNotDriven(session) ?? run(scene, key));
}

/** Unless the selected session belongs to something else. */
export function whenOwned(run: Run): Run {
  return withSession((scene, { session }, key) => whyNotOwned(session) ?? run(scene, key));
}

export function withFocus<T extends Focus['type']>(
  type: T,
  run: (scene: Scene, focus: FocusOn<T>, key: string) => Outcome,
): Run {
  return (scene, key) => {
    const { focus } = scene.view;
    return isFocusOn(focus, type) ? run(scene, focus, key) : 'That does nothing here.';
  };
}

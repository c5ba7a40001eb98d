/** A rewind that the person is looking at, and has not yet confirmed. */

import type { Params } from '../../api/methods.ts';
import { isRewindWaiting } from '../../model/busy.ts';
import type { PastTurn, RewindScope } from '../../model/past-turn.ts';
import type { RewindChoices, RewindFile, RewindPreview } from '../../model/rewind.ts';
import { type Change, call } from '../core/change.ts';
import { after, type Errand, SEARCH_MS } from '../core/errand.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { Focus, FocusOn } from '../core/view.ts';
import { isConnected } from '../machines/machines.ts';
import { turnsOf } from '../turns/known-turns.ts';

declare module '../core/view.ts' {
  interface PageStates {
    rewind: { session: string } & RewindView;
  }
}

interface RewindView {
  /** Undefined leaves it to the supervisor, which takes the last turn that stands. */
  turn: number | undefined;
  scope: RewindScope;
  /** It shows the undoing of the last rewind or discard instead. */
  isUndo: boolean;
  /** Counts the times that it was read again with nothing else changed. */
  readings: number;
  /** The latest, which holds only while it is to the `questionOf` the page. */
  answer: { question: string; preview: RewindPreview | null; error: string | null } | null;
  choices: RewindChoices;
  /** The cursor among the files in doubt. */
  doubt: number;
  /** Why the last attempt did nothing. */
  refusal: string | null;
  submitted: boolean;
  scroll: number;
  from: Focus;
}

export type RewindFocus = FocusOn<'rewind'>;

export function rewindFocus(session: string, turn: number | undefined, from: Focus): RewindFocus {
  return {
    type: 'rewind',
    session,
    turn,
    scope: 'both',
    isUndo: false,
    readings: 0,
    answer: null,
    choices: {},
    doubt: 0,
    refusal: null,
    submitted: false,
    scroll: 0,
    from,
  };
}

export function paramsOf({ session, turn, scope, isUndo }: RewindFocus): Params<'rewind/preview'> {
  return isUndo ? { session, to: 'undo' } : { session, to: turn, scope };
}

/** All that a preview depends on and the dashboard can know. A turn that begins or ends is a new question. */
function questionOf(scene: Scene, focus: RewindFocus): string {
  const { turnsRevision, turn, rewinding } = recordOf(scene, focus.session)?.session ?? {};
  return JSON.stringify([paramsOf(focus), focus.readings, turnsRevision, Boolean(turn), Boolean(rewinding)]);
}

/** Whoever asked for it, the page then shows that rewind, as there cannot be a second. */
export function isWaiting(scene: Scene, focus: RewindFocus): boolean {
  const record = recordOf(scene, focus.session);
  return record ? isRewindWaiting(record.session) : false;
}

export function answerOf(scene: Scene, focus: RewindFocus): RewindView['answer'] {
  return focus.answer?.question === questionOf(scene, focus) ? focus.answer : null;
}

export function previewOf(scene: Scene, focus: RewindFocus): RewindPreview | null {
  return answerOf(scene, focus)?.preview ?? null;
}

export function doubtsOf(scene: Scene, focus: RewindFocus): RewindFile[] {
  return previewOf(scene, focus)?.files.filter(({ doubt }) => doubt) ?? [];
}

/** A path may be named like a property of every object. */
export function choiceFor({ choices }: RewindFocus, path: string): RewindChoices[string] | undefined {
  return Object.hasOwn(choices, path) ? choices[path] : undefined;
}

export function undecidedFiles(scene: Scene, focus: RewindFocus): RewindFile[] {
  return doubtsOf(scene, focus).filter(({ path }) => !choiceFor(focus, path));
}

/** Those of which something is left to take back. */
export function standingTurns(scene: Scene, { session }: RewindFocus): PastTurn[] {
  return turnsOf(scene.view, session).all.filter(({ rewound }) => rewound !== 'both');
}

export function pickedTurn(scene: Scene, focus: RewindFocus): number | undefined {
  const shown = focus.isUndo ? undefined : previewOf(scene, focus)?.turns[0];
  return focus.turn ?? shown ?? standingTurns(scene, focus).at(-1)?.number;
}

export function readPreview(scene: Scene, focus: RewindFocus): Errand | null {
  if (focus.submitted || isWaiting(scene, focus) || answerOf(scene, focus) || !isConnected(scene))
    return null;
  const question = questionOf(scene, focus);
  const answered = (later: Scene, preview: RewindPreview | null, error: string | null): Change => {
    const now = later.view.focus;
    if (now.type !== 'rewind' || questionOf(later, now) !== question) return {};
    // What was decided and read holds only for the same content.
    const isSame = preview !== null && preview.digest === now.answer?.preview?.digest;
    const start = isSame ? {} : { choices: {}, doubt: 0, scroll: 0 };
    return { focus: { ...now, ...start, answer: { question, preview, error } } };
  };
  const effect = call('rewind/preview', paramsOf(focus), {
    done: (later, preview) => answered(later, preview, null),
    failed: (later, error) => ({ ...answered(later, null, error), notice: later.view.notice }),
  });
  // Each preview reads the whole directory, so none is asked for the turns that the cursor only passes.
  return after(focus.answer ? SEARCH_MS : 0, question, effect);
}

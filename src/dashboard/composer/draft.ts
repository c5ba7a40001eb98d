/** What every kind of draft shares: the composer's state, and how a text leaves it. */

import type { MessageMode } from '../../model/message.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import type { Line } from '../../terminal/styled.ts';
import type { ActionResult } from '../core/action.ts';
import type { Change, Effect, Update } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import type { FocusOn, View } from '../core/view.ts';
import { whyAway } from '../machines/machines.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { acknowledged, draftOf, rememberDraft, takenBack, withDraft } from '../writing/drafts.ts';
import { draftSetAside } from '../writing/recall.ts';

declare module '../core/view.ts' {
  interface View {
    /** The composer whose command has opened a page. It gets the focus back when that closes. */
    pausedComposer: Composing | null;
  }
  interface PageStates {
    composer: {
      session: string;
      mode: MessageMode;
      /** Where a message that was sent leads. Without it, the composer stays open for the next. */
      afterSend?: Update;
    };
  }
}

export type Composing = FocusOn<'composer'>;

/** What a draft is, going by how it starts. */
export interface DraftKind {
  /** Stands over it in the dock. */
  title(scene: Scene, focus: Composing): Line;
  /** What the footer calls Enter. */
  verb: string;
  /** Enter, on a text that is not blank and that the person has seen. */
  submit(scene: Scene, focus: Composing, text: string): ActionResult;
}

/** Moves the draft into the history. */
export function draftUsed(view: View, session: string): Change {
  return {
    ...withDraft(view, session, draftSetAside(view) ?? createEditor()),
    history: rememberDraft(view.history, draftOf(view, session)),
  };
}

export type Delivery = (sequel: { done: Update; failed: Update }) => Effect;

/** Why no text can go to the session just now. */
export function whyHeldBack(scene: Scene, session: string): string | null {
  const isBehind = scene.view.sending.some((earlier) => earlier.session === session && earlier.holdsLater);
  const why = whyAway(scene) ?? (isBehind ? 'What you sent last is still on its way.' : null);
  return why && `${why} Your draft is kept.`;
}

/** Gives the draft to a call. It counts as a draft until that is `done`, and comes back if it has `failed`. */
export function handOver({ view }: Scene, session: string, deliver: Delivery, holdsLater = false): Change {
  const sending = { session, text: editorText(draftOf(view, session)), holdsLater };
  return {
    ...draftUsed(view, session),
    reading: { ...FOLLOWING, unfolded: view.reading.unfolded },
    sending: [...view.sending, sending],
    effect: deliver({
      done: (later) => acknowledged(later.view, sending),
      failed: (later) => takenBack(later.view, sending),
    }),
  };
}

export function resumeComposer({ view: { pausedComposer, focus, selected } }: Scene): Change {
  if (!pausedComposer || (focus.type !== 'pane' && focus.type !== 'composer')) return {};
  const goesBack = focus.type === 'pane' && selected === pausedComposer.session;
  return { pausedComposer: null, ...(goesBack && { focus: pausedComposer }) };
}

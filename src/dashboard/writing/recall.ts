/** Walking a draft through the earlier messages. */

import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { createHistory, newer, older, type Recalled } from '../../terminal/editor/history.ts';
import type { Change } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { draftOf, rememberDraft, rememberMessage, withDraft } from './drafts.ts';

declare module '../core/view.ts' {
  interface View {
    /** The key of the draft that last went through the history. */
    recalledInto: string;
  }
}

export function withRecalled(view: View, key: string, { editor, history }: Recalled): Change {
  return { ...withDraft(view, key, editor), history, recalledInto: key };
}

/** Null past either end. */
export function recall(view: View, key: string, direction: 'up' | 'down'): Change | null {
  const recalled = (direction === 'up' ? older : newer)(view.history, draftOf(view, key));
  return recalled && withRecalled(view, key, recalled);
}

/** What the person had typed before they went back through the history. */
export function draftSetAside({ history }: View): Editor | undefined {
  return history.depth > 0 ? history.left.get(0) : undefined;
}

/**
 * A walk ends once the panes have the focus, by whichever way, or it would go on in the next draft.
 * If both the draft and a recalled text are at hand, the draft stays, and the other remains in the history.
 */
export function endRecall(scene: Scene): Change {
  const { view } = scene;
  const { focus, history, recalledInto: key } = view;
  if (focus.type !== 'pane' || history.left.size === 0) return {};
  const aside = draftSetAside(view);
  if (!aside || editorText(aside) === '') return { history: createHistory(history.texts) };
  const recalled = draftOf(view, key);
  const isComposers = recordOf(scene, key) !== undefined;
  return {
    history: isComposers ? rememberDraft(history, recalled) : rememberMessage(history, editorText(recalled)),
    ...withDraft(view, key, aside),
  };
}

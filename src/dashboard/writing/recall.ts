/** Walking a draft through the earlier messages. */

import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { createHistory, newer, older } from '../../terminal/editor/history.ts';
import type { Change } from '../core/change.ts';
import type { View } from '../core/view.ts';
import { draftOf, rememberDraft, rememberMessage, withDraft } from './drafts.ts';

/** Null past either end. */
export function recall(view: View, key: string, direction: 'up' | 'down'): Change | null {
  const recalled = (direction === 'up' ? older : newer)(view.history, draftOf(view, key));
  return recalled && { ...withDraft(view, key, recalled.editor), history: recalled.history };
}

/** What the person had typed before they went back through the history. */
export function draftSetAside({ history }: View): Editor | undefined {
  return history.depth > 0 ? history.left.get(0) : undefined;
}

/** If both the draft and a recalled text are at hand, the draft stays, and the other remains in the history. */
export function endRecall(view: View, key: string): Change {
  const aside = draftSetAside(view);
  if (!aside || editorText(aside) === '') return { history: createHistory(view.history.texts) };
  const recalled = draftOf(view, key);
  const history =
    view.focus.type === 'composer'
      ? rememberDraft(view.history, recalled)
      : rememberMessage(view.history, editorText(recalled));
  return { history, ...withDraft(view, key, aside) };
}

/** The text with which another agent takes over. Once it is edited, it is a draft. */

import { cleanKeepingTabs } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText, replaceText } from '../../terminal/editor/editor.ts';
import { type Change, call, type Effect } from '../change.ts';
import type { Scene } from '../scene.ts';
import type { Focus, FocusOn, View } from '../view.ts';
import { draftAbout, draftOf, withDraft } from '../writing/drafts.ts';
import type { Editable } from '../writing/field.ts';

export interface Handoff {
  agent: string;
  editor: Editor;
  status: 'loading' | 'editing' | 'submitting';
  error: string | null;
}

export type HandoffFocus = FocusOn<'handoff'>;

export function handoffFocus(view: View, session: string, agent: string): Focus {
  const editor = draftOf(view, draftAbout('handoff', session));
  const status = editorText(editor) === '' ? 'loading' : 'editing';
  return { type: 'handoff', session, agent, editor, status, error: null };
}

export function updateHandoff({ view: { focus } }: Scene, session: string, fields: Partial<Handoff>): Change {
  const isThere = focus.type === 'handoff' && focus.session === session;
  return isThere ? { focus: { ...focus, ...fields }, notice: null } : {};
}

export function proposeHandoff({ session, editor }: HandoffFocus): Effect {
  return call(
    'session/handoff',
    { session },
    {
      done: (scene, { text }) =>
        updateHandoff(scene, session, {
          editor: { ...replaceText(editor, cleanKeepingTabs(text)), cursor: 0 },
          status: 'editing',
        }),
      failed: (scene, error) => updateHandoff(scene, session, { status: 'editing', error }),
    },
  );
}

export function withoutHandoffDraft(view: View, session: string): Change {
  return withDraft(view, draftAbout('handoff', session), createEditor());
}

export function handoffField({ view }: Scene, focus: HandoffFocus): Editable | null {
  if (focus.status !== 'editing') return null;
  const set = (editor: Editor) => ({
    ...(editorText(editor) === editorText(focus.editor)
      ? {}
      : withDraft(view, draftAbout('handoff', focus.session), editor)),
    focus: { ...focus, editor },
  });
  return { editor: focus.editor, multiline: true, set };
}

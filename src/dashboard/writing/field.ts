/** The editor that has the focus, whichever part of the view it lives in. */

import { type Editor, edit, editorText, insertText } from '../../terminal/editor/editor.ts';
import type { Key, Paste } from '../../terminal/input.ts';
import type { Change } from '../change.ts';
import { isTextField } from '../form/form.ts';
import { editorOf, goalFormOf, isChoice as isGoalChoice, withEditor } from '../goals/goal-form.ts';
import { isChoice, withGrantForm } from '../grants/grant-form.ts';
import { focusedRequest } from '../inbox/inbox.ts';
import { replyEditor } from '../inbox/reply.ts';
import { handoffField } from '../moves/handoff.ts';
import { LABEL_WIDTH } from '../pages/form-rows.ts';
import { perScene, type Scene } from '../scene.ts';
import { diffField } from '../work/diff-view.ts';
import { landingField } from '../work/landing.ts';
import { draftOf, FORM_DRAFT, withDraft } from './drafts.ts';
import { editorWidth } from './editor-rows.ts';
import { insertMention, takesImages } from './images.ts';
import { pastedImage } from './mentions.ts';

/** An editor, and the way to put it back. */
export interface Editable {
  editor: Editor;
  set(editor: Editor): Change;
  multiline: boolean;
}

export interface Field extends Editable {
  secret: boolean;
  width: number;
}

export const fieldOf = perScene((scene): Field | null => {
  const { view } = scene;
  const { focus, form } = view;
  const line = { multiline: false, secret: false, width: editorWidth(scene) };
  const text = { ...line, multiline: true };
  const labelled = { ...line, width: Math.max(1, line.width - LABEL_WIDTH) };
  const draft = (key: string): Field => ({
    ...text,
    editor: draftOf(view, key),
    set: (editor) => withDraft(view, key, editor),
  });

  const own = (field: Editable | null) => field && { ...line, ...field };

  switch (focus.type) {
    case 'diff':
      return own(diffField(scene, focus));
    case 'landing':
      return own(landingField(scene, focus));
    case 'handoff':
      return own(handoffField(scene, focus));
    case 'composer':
      return draft(focus.session);
    case 'filter':
      return { ...line, editor: view.filter, set: (filter) => ({ filter }) };
    case 'search': {
      const { reading } = view;
      const { search } = reading;
      if (!search) return null;
      const set = (editor: Editor): Change => {
        const isNew = editorText(editor) !== editorText(search.editor);
        return {
          reading: { ...reading, search: { ...search, editor }, sought: isNew ? 'nearest' : reading.sought },
        };
      };
      return { ...line, editor: search.editor, set };
    }
    case 'message':
      return { ...text, editor: focus.editor, set: (editor) => ({ focus: { ...focus, editor } }) };
    case 'rename':
    case 'export':
      return { ...line, editor: focus.editor, set: (editor) => ({ focus: { ...focus, editor } }) };
    case 'palette':
    case 'import':
      return { ...line, editor: focus.editor, set: (editor) => ({ focus: { ...focus, editor, index: 0 } }) };
    case 'form': {
      const { field } = form;
      if (form.isSubmitting) return null;
      if (field === 'message') return draft(FORM_DRAFT);
      if (!isTextField(field)) return null;
      return {
        ...labelled,
        editor: form[field],
        set: (editor) => ({ form: { ...form, [field]: editor, error: null } }),
      };
    }
    case 'grant-form': {
      const { field, texts } = focus.form;
      if (focus.review || isChoice(field)) return null;
      return {
        ...labelled,
        // A command may come with several lines.
        multiline: editorText(texts[field]).includes('\n'),
        editor: texts[field],
        set: (editor) => withGrantForm(focus, { texts: { ...texts, [field]: editor }, error: null }),
      };
    }
    case 'goal-form': {
      const { session, review } = focus;
      const { field, isSubmitting } = goalFormOf(view, session);
      if (review || isSubmitting || isGoalChoice(field.name)) return null;
      return {
        ...labelled,
        // Joining the lines of a pasted command would make it another command.
        multiline: ['objective', 'check', 'statement', 'may run'].includes(field.name),
        editor: editorOf(view, session, field),
        set: (editor) => withEditor(view, session, field, editor),
      };
    }
    case 'approval': {
      const request = focusedRequest(scene);
      const { writing } = focus;
      if (!request || !writing) return null;
      const reply = replyEditor(view, request, writing);
      return { ...text, ...reply, multiline: !reply.secret };
    }
    default:
      return null;
  }
});

export function typeInto(scene: Scene, input: Key | Paste): Change {
  const field = fieldOf(scene);
  if (!field) return {};
  const image = input.type === 'paste' && takesImages(scene) ? pastedImage(input.text) : null;
  if (image) return field.set(insertMention(field.editor, image));
  if (input.type === 'paste' && !field.multiline) {
    return field.set(insertText(field.editor, input.text.trim().replace(/[\r\n]+/g, ' ')));
  }
  const editor = edit(field.editor, input, field.width);
  const fits = editor && (field.multiline || !editorText(editor).includes('\n'));
  return fits ? field.set(editor) : {};
}

/** Null if there is no row to go to. */
export function moveRow({ editor, width }: Field, name: 'up' | 'down'): Editor | null {
  return edit(editor, { type: 'key', name, text: null, at: 0 }, width);
}

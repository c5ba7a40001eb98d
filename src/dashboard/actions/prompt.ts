/** Enter and Esc for every text that is not a new message. */

import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { call, notify } from '../change.ts';
import { answer, decide } from '../inbox/decide.ts';
import { focusedRequest, isAtPlan } from '../inbox/inbox.ts';
import { currentQuestion, replyEditor, replyTo, toggled, typedValue, withReply } from '../inbox/reply.ts';
import { whyAway } from '../machines/machines.ts';
import type { Scene } from '../scene.ts';
import { type FocusOn, PANE } from '../view.ts';
import { acknowledged, takenBack } from '../writing/drafts.ts';
import { type Action, type Outcome, tryLater } from './action.ts';
import { moveSelection } from './list.ts';
import { exportTo } from './moves.ts';

function accept(scene: Scene): Outcome {
  const { focus } = scene.view;
  if (focus.type === 'filter') return { focus: PANE };
  const away = whyAway(scene);
  if (away) return tryLater(away);
  if (focus.type === 'export') return exportTo(scene, focus);
  if (focus.type === 'rename') return rename(focus);
  if (focus.type === 'message') return saveMessage(scene, focus);
  return focus.type === 'approval' ? reply(scene, focus) : {};
}

function rename(focus: FocusOn<'rename'>): Outcome {
  const name = editorText(focus.editor).trim();
  if (name === '') return 'Type a name first.';
  const done = ({ view }: Scene) => (view.focus === focus ? { focus: PANE } : {});
  return { effect: call('session/rename', { session: focus.session, name }, { done }) };
}

/** The message may have gone out meanwhile. The new text then becomes the session's draft. */
function saveMessage({ view }: Scene, { session, message, editor }: FocusOn<'message'>): Outcome {
  const text = editorText(editor);
  if (text.trim() === '') return 'A message cannot be empty.';
  const sending = { session, text };
  return {
    focus: PANE,
    sending: [...view.sending, sending],
    effect: call(
      'message/edit',
      { session, message, text },
      {
        done: (later) => acknowledged(later.view, sending),
        failed: (later, reason) => ({
          ...takenBack(later.view, sending),
          ...notify('failed', `${reason} Your text is now the session's draft.`),
        }),
      },
    ),
  };
}

function reply(scene: Scene, focus: FocusOn<'approval'>): Outcome {
  const { view } = scene;
  const request = focusedRequest(scene);
  if (!request) return {};
  const soFar = replyTo(view, request);
  const question = currentQuestion(request, soFar);
  if (focus.writing === 'reason' || !question) {
    const reason = editorText(replyEditor(view, request, 'reason').editor).trim();
    return reason === '' ? 'Type the reason first.' : decide(scene, focus, request, { type: 'deny', reason });
  }
  const { editor, set } = replyEditor(view, request, 'answer');
  const typed = editorText(editor);
  if (typed.trim() === '') return 'Type the answer first.';
  const value = question.secret ? typed : typedValue(question, typed.trim());
  if (!question.multiple) return answer(scene, focus, request, [value]);
  return {
    ...set(createEditor()),
    ...withReply(view, request, { ...toggled(soFar, value), secret: createEditor() }),
    focus: { ...focus, writing: null },
  };
}

function cancel({ view }: Scene): Outcome {
  const { focus } = view;
  if (focus.type === 'approval') return { focus: { ...focus, writing: null } };
  if (focus.type === 'filter') return { focus: PANE, filter: createEditor() };
  if (focus.type === 'message')
    return { focus: PANE, history: remember(view.history, editorText(focus.editor)) };
  return { focus: PANE };
}

function verb(scene: Scene): string {
  const { focus } = scene.view;
  if (isAtPlan(scene)) return 'send back';
  if (focus.type === 'approval') return focus.writing === 'reason' ? 'deny' : 'answer';
  return focus.type === 'filter' ? 'keep' : 'save';
}

function isFiltering({ view }: Scene): boolean {
  return view.focus.type === 'filter';
}

export const PROMPT: Action[] = [
  { id: 'prompt.accept', keys: ['enter'], title: 'Accept what is typed', hint: verb, run: accept },
  {
    id: 'prompt.down',
    keys: ['down'],
    title: 'Next session that passes the filter',
    applies: isFiltering,
    run: (scene) => moveSelection(scene, 1),
  },
  {
    id: 'prompt.up',
    keys: ['up'],
    title: 'Previous session that passes the filter',
    applies: isFiltering,
    run: (scene) => moveSelection(scene, -1),
  },
  { id: 'prompt.cancel', keys: ['escape'], title: 'Go back', hint: 'back', run: cancel },
];

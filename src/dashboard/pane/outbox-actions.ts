import { isChangeable, type Message, waitsForPerson } from '../../model/message.ts';
import { asMessage } from '../../model/person-command.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type ActionGroup, type ActionResult, type Handler, withSession } from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { acknowledged, recallAdvice, rememberMessage, takenBack } from '../writing/drafts.ts';
import { ownField, PROMPT_PAGE } from '../writing/prompt.ts';

declare module '../core/view.ts' {
  interface PageStates {
    message: { session: string; message: string; editor: Editor };
  }
  interface ActionIds {
    outbox: MotionVerb | 'open' | 'release' | 'edit' | 'promote' | 'remove' | 'sooner' | 'later' | 'back';
  }
}

const STRIDE = 5;

function move(scene: Scene, distance: number): ActionResult {
  const ids = selectedRecord(scene)?.outbox.map(({ id }) => id) ?? [];
  return { message: ids[clamp(ids.indexOf(scene.view.message ?? '') + distance, 0, ids.length - 1)] ?? null };
}

function withMessage(
  run: (message: Message, names: { session: string; message: string }) => ActionResult,
): Handler {
  return whenConnected(
    withSession(({ view }, { outbox }) => {
      const message = outbox.find(({ id }) => id === view.message);
      if (!message || !isChangeable(message)) return 'The agent has this message already.';
      return run(message, { session: message.session, message: message.id });
    }),
  );
}

function reorder(direction: 'up' | 'down'): Handler {
  return withMessage((_, names) => ({ effect: call('message/move', { ...names, direction }) }));
}

export const OUTBOX: ActionGroup = {
  title: 'Outbox',
  actions: [
    ...motions('outbox', { unit: 'message', screenful: () => STRIDE, move }),
    {
      id: 'outbox.release',
      keys: ['l'],
      title: 'Release a held message, or resend a failed or uncertain one',
      hint: 'release',
      caution: 'alone',
      run: withMessage((message, names) =>
        waitsForPerson(message)
          ? { effect: call('message/release', names) }
          : 'It is queued, and goes out by itself.',
      ),
    },
    {
      id: 'outbox.edit',
      keys: ['e', 'enter'],
      title: 'Edit the message',
      hint: 'edit',
      caution: 'last',
      run: withMessage(({ text, review }, names) =>
        review
          ? 'A review has no text to edit.'
          : { focus: { type: 'message', ...names, editor: createEditor(text) } },
      ),
    },
    {
      id: 'outbox.promote',
      keys: ['S'],
      title: 'Send it now, as a steer',
      hint: 'steer now',
      caution: 'alone',
      run: withMessage(({ review }, names) =>
        review
          ? 'A review needs a turn of its own.'
          : { effect: call('message/promote', names, { done: () => notify('done', 'It goes as a steer.') }) },
      ),
    },
    {
      id: 'outbox.remove',
      keys: ['D'],
      title: 'Remove the message; its text stays in the history',
      hint: 'remove',
      caution: 'alone',
      run: withMessage(({ text, review }, names) => ({
        effect: call('message/remove', names, {
          done: (scene) =>
            review
              ? notify('done', 'Removed.')
              : {
                  history: rememberMessage(scene.view.history, text),
                  ...notify('done', `Removed. ${recallAdvice(scene)}`),
                },
        }),
      })),
    },
    {
      id: 'outbox.sooner',
      keys: ['K', 'shift+up'],
      title: 'Move it up',
      hint: 'up',
      caution: 'last',
      run: reorder('up'),
    },
    {
      id: 'outbox.later',
      keys: ['J', 'shift+down'],
      title: 'Move it down',
      hint: 'down',
      caution: 'last',
      run: reorder('down'),
    },
    {
      id: 'outbox.back',
      keys: ['escape', 'left'],
      title: 'Back to the list',
      hint: 'back',
      run: () => ({ pane: 'list' }),
    },
  ],
};

export function syncOutbox(scene: Scene): Change {
  const { pane, message } = scene.view;
  if (pane !== 'outbox') return {};
  const outbox = selectedRecord(scene)?.outbox ?? [];
  if (outbox.some(({ id }) => id === message)) return {};
  return outbox[0] ? { message: outbox[0].id } : { pane: 'transcript', message: null };
}

/** The message may have gone out meanwhile. The new text then becomes the session's draft. */
function saveMessage({ view }: Scene, { session, message, editor }: FocusOn<'message'>): ActionResult {
  const text = editorText(editor);
  if (text.trim() === '') return 'A message cannot be empty.';
  const sending = { session, text: asMessage(text) };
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

export const messagePage: Page<'message'> = {
  ...PROMPT_PAGE,
  field: (scene, focus) => ({ ...ownField(scene, focus), multiline: true }),
  fieldTitle: (scene, { session }) => dockTitle('Edit the message to', { record: recordOf(scene, session) }),
  prompt: (scene, focus) => ({
    verb: 'save',
    accept: whenConnected(() => saveMessage(scene, focus)),
    cancel: ({ view }) => ({ focus: PANE, history: rememberMessage(view.history, editorText(focus.editor)) }),
  }),
};

import { isChangeable, type Message, waitsForPerson } from '../../model/message.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { call, notify } from '../change.ts';
import { type Scene, selectedRecord } from '../scene.ts';
import { clamp } from '../steps.ts';
import { type Action, type Outcome, type Run, whenConnected, withSession } from './action.ts';
import { recallAdvice } from './lookup.ts';
import { motions } from './motions.ts';

const PAGE_MESSAGES = 5;

function move(scene: Scene, distance: number): Outcome {
  const ids = selectedRecord(scene)?.outbox.map(({ id }) => id) ?? [];
  return { message: ids[clamp(ids.indexOf(scene.view.message ?? '') + distance, 0, ids.length - 1)] ?? null };
}

function withMessage(run: (message: Message, names: { session: string; message: string }) => Outcome): Run {
  return whenConnected(
    withSession(({ view }, { outbox }) => {
      const message = outbox.find(({ id }) => id === view.message);
      if (!message || !isChangeable(message)) return 'The agent has this message already.';
      return run(message, { session: message.session, message: message.id });
    }),
  );
}

function reorder(direction: 'up' | 'down'): Run {
  return withMessage((_, names) => ({ effect: call('message/move', { ...names, direction }) }));
}

export const OUTBOX: Action[] = [
  ...motions('outbox', { unit: 'message', page: () => PAGE_MESSAGES, move }),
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
      review ? 'A review needs a turn of its own.' : { effect: call('message/promote', names) },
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
                history: remember(scene.view.history, text),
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
];

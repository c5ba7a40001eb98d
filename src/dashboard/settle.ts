/** Keeps the view true to the supervisor's state, in which anything may appear or vanish at any time. */
import { editorText } from '../terminal/editor/editor.ts';
import { remember } from '../terminal/editor/history.ts';
import { type Change, changed, notify, type Update } from './change.ts';
import { fieldOf } from './field.ts';
import { expectProse } from './guard.ts';
import { contentShown } from './inbox/bar.ts';
import { focusAfter, focusedRequest, requestKey } from './inbox/inbox.ts';
import { orderRows } from './list/order.ts';
import { listedRecords, select } from './list/rows.ts';
import { listWindow } from './list/window.ts';
import { recordOf, recordsOf, type Scene, selectedRecord } from './scene.ts';
import { PANE } from './view.ts';

const STEPS: Update[] = [settleList, settleRequest, forgetClosed, settleFocus, settleOutbox, settleScreen];

export function settle(scene: Scene): Scene {
  return STEPS.reduce((current, step) => changed(current, step(current)), scene);
}

function settleList(scene: Scene): Change {
  const { view } = scene;
  const order = orderRows(scene);
  const reordered = order === view.order ? {} : { order };
  const listed = listedRecords(changed(scene, reordered)).map(({ session }) => session.id);
  const { selected } = view;
  if (selected === null && listed.length === 0) return reordered;

  const formerPlace = selected === null ? 0 : view.order.indexOf(selected);
  // The answer that names a new session may overtake the event that adds it.
  const isOnItsWay = formerPlace < 0 && !recordOf(scene, selected);
  if (selected !== null && (isOnItsWay || listed.includes(selected))) return reordered;
  const place = view.focus.type === 'filter' ? 0 : Math.min(Math.max(0, formerPlace), listed.length - 1);
  return { ...reordered, ...select(scene, listed[place] ?? null), pane: 'list' };
}

/** The request in the bar was withdrawn, changed, or answered elsewhere. */
function settleRequest(scene: Scene): Change {
  const { focus, guard, replies, history } = scene.view;
  if (focus.type !== 'approval' || focusedRequest(scene)) return {};
  const told = notify('ignored', 'That request is no longer open.');
  if (!focus.writing) return { ...focusAfter(scene, focus), ...told };
  const reason = replies[focus.request]?.reason;
  return {
    ...told,
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: reason ? remember(history, editorText(reason)) : history,
  };
}

function forgetClosed(scene: Scene): Change {
  const { decided, replies } = scene.view;
  const known = [...decided, ...Object.keys(replies)];
  if (known.length === 0) return {};
  const open = new Set(recordsOf(scene).flatMap(({ requests }) => requests.map(requestKey)));
  if (known.every((key) => open.has(key))) return {};
  return {
    decided: decided.filter((key) => open.has(key)),
    replies: Object.fromEntries(Object.entries(replies).filter(([key]) => open.has(key))),
  };
}

function settleFocus(scene: Scene): Change {
  const { focus, guard, history } = scene.view;
  if (!('session' in focus) || recordOf(scene, focus.session)) return {};
  const field = fieldOf(scene);
  const text = field?.multiline ? editorText(field.editor) : '';
  return {
    ...notify('failed', `That session was removed.${text ? ' Your text is in the history (Up).' : ''}`),
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: remember(history, text),
  };
}

function settleOutbox(scene: Scene): Change {
  const { pane, message } = scene.view;
  if (pane !== 'outbox') return {};
  const outbox = selectedRecord(scene)?.outbox ?? [];
  if (outbox.some(({ id }) => id === message)) return {};
  return outbox[0] ? { message: outbox[0].id } : { pane: 'transcript', message: null };
}

function settleScreen(scene: Scene): Change {
  const { guard, listTop } = scene.view;
  const { top } = listWindow(scene);
  const isOutOfSight = guard.seen !== null && guard.seen !== contentShown(scene);
  return {
    ...(top === listTop ? {} : { listTop: top }),
    ...(isOutOfSight ? { guard: { ...guard, seen: null } } : {}),
  };
}

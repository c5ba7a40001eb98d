/** Keeps the view true to the supervisor's state, in which anything may appear or vanish at any time. */

import { createEditor, editorText } from '../terminal/editor/editor.ts';
import { remember } from '../terminal/editor/history.ts';
import { recallAdvice } from './actions/lookup.ts';
import { collectAlerts } from './alerts.ts';
import { type Change, changed, notify, type Update } from './change.ts';
import { focusAfter, focusedRequest, focusOn, openRequests, requestKey } from './inbox/inbox.ts';
import { replyDraft, requestOfDraft } from './inbox/reply.ts';
import { expectProse } from './input/guard.ts';
import { contentShown } from './input/shown.ts';
import { orderRows } from './list/order.ts';
import { listedRecords, select } from './list/rows.ts';
import { listWindow } from './list/window.ts';
import { isHeardOf } from './machines/machines.ts';
import { settleSought } from './pane/search.ts';
import { recordOf, recordsOf, type Scene, selectedRecord, watchesOne } from './scene.ts';
import { PANE } from './view.ts';
import { wordToComplete } from './writing/completion.ts';
import { draftOf, sessionOfDraft } from './writing/drafts.ts';
import { fieldOf } from './writing/field.ts';

const STEPS: Update[] = [
  settleList,
  settleRequest,
  forgetClosed,
  settleFocus,
  clearClosedDrafts,
  settlePurpose,
  settleOutbox,
  settleOffers,
  settleSought,
  settleScreen,
  collectAlerts,
];

export function settle(scene: Scene): Scene {
  return STEPS.reduce((current, step) => changed(current, step(current)), scene);
}

function settleList(scene: Scene): Change {
  const { view } = scene;
  const order = orderRows(scene);
  const reordered = order === view.order ? {} : { order };
  const listed = listedRecords(changed(scene, reordered));
  const { selected } = view;
  if (selected === null && listed.length === 0) return reordered;

  const formerPlace = selected === null ? 0 : view.order.indexOf(selected);
  // The answer that names a new session may overtake the event that adds it.
  const isOnItsWay = formerPlace < 0 && !recordOf(scene, selected);
  if (selected !== null && (isOnItsWay || listed.some(({ session }) => session.id === selected)))
    return reordered;
  const place = view.focus.type === 'filter' ? 0 : Math.min(Math.max(0, formerPlace), listed.length - 1);
  return { ...reordered, ...select(scene, listed[place]?.session.id ?? null), pane: 'list' };
}

/** The request in the bar was withdrawn, changed, or answered elsewhere. */
function settleRequest(scene: Scene): Change {
  const { view } = scene;
  const { focus, guard, history } = view;
  if (focus.type !== 'approval' || focusedRequest(scene)) return {};
  const told = notify('ignored', 'That request is no longer open.');
  if (!focus.writing) return { ...focusAfter(scene, focus), ...told };
  const reason = editorText(draftOf(view, replyDraft(focus.request, 'reason')));
  return {
    ...told,
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: reason ? remember(history, reason) : history,
  };
}

function forgetClosed(scene: Scene): Change {
  const { decided, replies } = scene.view;
  const known = [...decided, ...Object.keys(replies)];
  if (known.length === 0) return {};
  const open = openKeys(scene);
  if (known.every((key) => open.has(key))) return {};
  return {
    decided: decided.filter((key) => open.has(key)),
    replies: Object.fromEntries(Object.entries(replies).filter(([key]) => open.has(key))),
  };
}

/** Emptying a draft has the supervisor delete it. */
function clearClosedDrafts(scene: Scene): Change {
  const { drafts } = scene.view;
  const closed = Object.entries(drafts).filter(([key, editor]) => {
    const request = requestOfDraft(key);
    const session = sessionOfDraft(key);
    if (editorText(editor) === '') return false;
    if (session !== undefined) return isHeardOf(scene, session) && !recordOf(scene, session);
    return request !== undefined && isHeardOf(scene, request) && !openKeys(scene).has(request);
  });
  if (closed.length === 0) return {};
  return { drafts: { ...drafts, ...Object.fromEntries(closed.map(([key]) => [key, createEditor()])) } };
}

function openKeys(scene: Scene): Set<string> {
  return new Set(recordsOf(scene).flatMap(({ requests }) => requests.map(requestKey)));
}

function settleFocus(scene: Scene): Change {
  const { focus, guard, history, reading } = scene.view;
  if (focus.type === 'search' && !reading.search)
    return { focus: PANE, guard: expectProse(guard, scene.now) };
  if (!('session' in focus) || recordOf(scene, focus.session)) return {};
  const field = fieldOf(scene);
  const text = field?.multiline ? editorText(field.editor) : '';
  return {
    ...notify('failed', `That session was removed.${text ? ` ${recallAdvice(scene)}` : ''}`),
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: remember(history, text),
  };
}

/** A popup has nothing but the bar to give the focus to, and a pane for one session has no list. */
function settlePurpose(scene: Scene): Change {
  const { focus, pane } = scene.view;
  if (watchesOne(scene) && pane === 'list') return { pane: 'transcript' };
  const [request] = scene.purpose.type === 'answer' && focus.type === 'pane' ? openRequests(scene) : [];
  return request ? { focus: focusOn(request, PANE) } : {};
}

function settleOffers(scene: Scene): Change {
  const { offers } = scene.view;
  return offers && offers.place !== wordToComplete(scene)?.place ? { offers: null } : {};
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

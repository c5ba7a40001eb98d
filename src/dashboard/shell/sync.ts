/** Keeps the view true to the supervisor's state, in which anything may appear or vanish at any time. */

import { hostOf } from '../../model/host.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { collectAlerts } from '../attention/alerts.ts';
import { TASK_DRAFT } from '../backlog/task-form.ts';
import { forgetOffers } from '../composer/completion.ts';
import { resumeComposer } from '../composer/draft.ts';
import { type Change, changed, notify, type Update } from '../core/change.ts';
import { expectProse } from '../core/guard.ts';
import { fieldOf, focusedPage } from '../core/page.ts';
import { recordOf, type Scene, watchesOne } from '../core/scene.ts';
import { PANE, sessionOf } from '../core/view.ts';
import { focusOn, inboxGroups, showAsker } from '../inbox/groups.ts';
import { forgetClosed, openKeys, requestOfDraft } from '../inbox/reply.ts';
import { syncList } from '../list/sync.ts';
import { listWindow } from '../list/window.ts';
import { isConnected, isHeardOf } from '../machines/machines.ts';
import { FORM_DRAFT } from '../new-session/form.ts';
import { syncRound } from '../next/round.ts';
import { openAtAnswer } from '../pane/answer-start.ts';
import { syncConversation } from '../pane/conversation-keys.ts';
import { syncOutbox } from '../pane/outbox-actions.ts';
import { mainPane } from '../pane/pane.ts';
import { showSought } from '../pane/search-page.ts';
import { syncWall } from '../wall/sync.ts';
import { isCommentsDraft, mergeComments } from '../work/comments.ts';
import { savedDraft, takeInDrafts } from '../writing/draft-sharing.ts';
import { recallAdvice, rememberMessage, sessionOfDraft } from '../writing/drafts.ts';
import { type Merge, mergeTexts } from '../writing/merge.ts';
import { endRecall } from '../writing/recall.ts';
import { contentsShown } from './input.ts';

const STEPS: Update[] = [
  syncList,
  closeIfRemoved,
  (scene) => takeInDrafts(scene, mergeFor),
  (scene) => focusedPage(scene).sync?.(scene, scene.view.focus) ?? {},
  resumeComposer,
  endRecall,
  forgetClosed,
  clearClosedDrafts,
  syncPurpose,
  showAsker,
  syncRound,
  syncWall,
  syncOutbox,
  forgetOffers,
  (scene) => (scene.view.reading.sought === null ? {} : showSought(mainPane(scene))),
  openAtAnswer,
  syncConversation,
  syncScreen,
  collectAlerts,
];

export function sync(scene: Scene): Scene {
  return STEPS.reduce((current, step) => changed(current, step(current)), scene);
}

function mergeFor(key: string): Merge {
  return isCommentsDraft(key) ? mergeComments : mergeTexts;
}

/** Emptying a draft has the supervisor delete it. */
function clearClosedDrafts(scene: Scene): Change {
  const { drafts } = scene.view;
  const closed = Object.entries(drafts).filter(([key, editor]) => isClosed(scene, key, editorText(editor)));
  if (closed.length === 0) return {};
  return { drafts: { ...drafts, ...Object.fromEntries(closed.map(([key]) => [key, createEditor()])) } };
}

function isClosed(scene: Scene, key: string, text: string): boolean {
  if (text === '' || key === FORM_DRAFT || key === TASK_DRAFT) return false;
  const request = requestOfDraft(key);
  const about = request ?? sessionOfDraft(key) ?? key;
  const { base, isForeign } = savedDraft(scene.view, key);
  // Another dashboard may know of a session or a request that has not reached this one yet. A message to one
  // of this machine's sessions is deleted with that.
  if (text === base && (isForeign || (about === key && hostOf(key) === null))) return false;
  if (!isHeardOf(scene, about) || !isConnected(scene, hostOf(about))) return false;
  return request === undefined ? !recordOf(scene, about) : !openKeys(scene).has(request);
}

function closeIfRemoved(scene: Scene): Change {
  const { focus, guard, history } = scene.view;
  const session = sessionOf(focus);
  if (session === undefined || recordOf(scene, session)) return {};
  const field = fieldOf(scene);
  const text = field?.multiline ? editorText(field.editor) : '';
  return {
    ...notify('failed', `That session was removed.${text ? ` ${recallAdvice(scene)}` : ''}`),
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: rememberMessage(history, text),
  };
}

/** A popup has nothing but the bar to give the focus to, and a pane for one session has no list. */
function syncPurpose(scene: Scene): Change {
  const { focus, pane } = scene.view;
  if (watchesOne(scene) && pane === 'list') return { pane: 'transcript' };
  const [group] = scene.purpose.type === 'answer' && focus.type === 'pane' ? inboxGroups(scene) : [];
  return group ? { focus: focusOn(group, PANE) } : {};
}

function syncScreen(scene: Scene): Change {
  const { guard, listTop } = scene.view;
  const { top } = listWindow(scene);
  const seen = guard.seen.filter((content) => contentsShown(scene).includes(content));
  return {
    ...(top === listTop ? {} : { listTop: top }),
    ...(seen.length < guard.seen.length ? { guard: { ...guard, seen } } : {}),
  };
}

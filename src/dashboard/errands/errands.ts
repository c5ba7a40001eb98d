/** Whatever happens without a key: each errand is due for as long as the scene calls for it. */

import { LIMITS } from '../../model/limits.ts';
import { isLooking, isMarkDue, mark, readReport, reportsDue, sendMark } from '../absence.ts';
import { announce, announceAfterMs, titleOf } from '../alerts.ts';
import { call, type Effect, perform, type Update } from '../change.ts';
import { completeDirectory, typedDirectory } from '../form/form.ts';
import { readArchive } from '../goals/goal-page.ts';
import { isBlank, trialKey, tryDraft } from '../grants/grant-form.ts';
import { openRequests, requestKey } from '../inbox/inbox.ts';
import { TIMING } from '../input/guard.ts';
import { handleSilence } from '../input/input.ts';
import { contentShown } from '../input/shown.ts';
import { agentsOn, findAgents } from '../known-agents.ts';
import { layoutOf } from '../layout.ts';
import { canReadLedger, readLedger, wantsOlder } from '../ledger/ledger-page.ts';
import { HOLD_STILL_MS, isHoldingStill } from '../list/order.ts';
import {
  isAnyConnected,
  isConnected,
  type Machine,
  machineInFocus,
  machinesIn,
  selectedMachine,
} from '../machines.ts';
import { proposeHandoff } from '../moves/handoff.ts';
import { listImportable } from '../moves/import-picker.ts';
import { readUsage } from '../pages/usage-page.ts';
import { isSearchingAll, paletteQuery, searchAll } from '../palette/palette.ts';
import { findModels, TOPICS } from '../palette/topics.ts';
import { transcriptOf, transcriptWindow, wantedTranscript } from '../pane/reading.ts';
import { searchDue } from '../pane/search.ts';
import { hasNoSessions, recordOf, recordsOf, type Scene, selectedRecord } from '../scene.ts';
import { loadWordComparison, readDiff } from '../work/diff-view.ts';
import { readLanding } from '../work/landing.ts';
import { findOffers, wordToComplete } from '../writing/completion.ts';
import { loadDrafts, loadHistory, saveDraft, unsavedDrafts } from '../writing/drafts.ts';

export interface Errand {
  /** It runs once for each subject, and its wait starts over when the subject changes. */
  subject: unknown;
  afterMs: number;
  /** The wait starts only once the frame has reached the terminal. */
  onceShown?: boolean;
  update: Update;
}

const NOTICE_MS = 4000;
const READ_MS = 500;
const SAVE_MS = 400;
const COMPLETE_MS = 40;
const SEARCH_MS = 120;
const LEAVE_MS = 2000;
/** An empty popup stays until no key has come for this long, so that none lands in the pane behind it. */
const LINGER_MS = 1000;
/** The next page is asked for when this few items are left above the window. */
const ITEMS_AHEAD = 20;

const ERRANDS: Record<string, (scene: Scene) => Errand | null> = {
  silence({ view }) {
    const { waiting } = view.guard;
    return waiting && { subject: waiting, afterMs: waiting.silenceMs, update: handleSilence };
  },

  seen(scene) {
    const seen = contentShown(scene);
    if (seen === null || seen === scene.view.guard.seen) return null;
    const update: Update = ({ view }) => ({ guard: { ...view.guard, seen } });
    return { subject: seen, afterMs: TIMING.seenMs, onceShown: true, update };
  },

  fadeNotice({ view: { notice } }) {
    if (!notice || notice.tone === 'failed') return null;
    return { subject: notice, afterMs: NOTICE_MS, update: () => ({ notice: null }) };
  },

  reorder(scene) {
    if (!isHoldingStill(scene)) return null;
    const afterMs = scene.view.lastKeyAt + HOLD_STILL_MS - scene.now;
    return { subject: scene.now, afterMs, update: () => ({}) };
  },

  age(scene) {
    const { minutes } = scene.view;
    if (recordsOf(scene).length === 0) return null;
    return { subject: minutes, afterMs: 60_000, update: () => ({ minutes: minutes + 1 }) };
  },

  follow(scene) {
    if (scene.purpose.type === 'answer') return null;
    const wanted = wantedTranscript(scene);
    return soon(
      JSON.stringify(wanted),
      perform(({ source }) => source.follow(wanted)),
    );
  },

  loadOlder(scene) {
    const transcript = transcriptOf(scene);
    if (!transcript?.hasOlder || layoutOf(scene).paneWidth === 0) return null;
    if (!isConnected(scene, selectedMachine(scene))) return null;
    const isSeeking = typeof scene.view.reading.sought === 'number';
    if (!isSeeking && transcriptWindow(scene).top.index >= ITEMS_AHEAD) return null;
    return soon(
      `${transcript.session} ${transcript.items[0]?.seq}`,
      perform(({ source }) => source.loadOlder()),
    );
  },

  forgetOlder(scene) {
    const { anchor, subagent, sought } = scene.view.reading;
    if (anchor || sought !== null || (transcriptOf(scene)?.items.length ?? 0) <= 3 * LIMITS.pageItems)
      return null;
    return soon(
      subagent,
      perform(({ source }) => source.forgetOlder()),
    );
  },

  markRead(scene) {
    const session = selectedRecord(scene)?.session;
    if (!session?.unread || !mayChange(scene, selectedMachine(scene)) || !isEndInSight(scene)) return null;
    const effect = call('session/mark-read', { session: session.id });
    return { subject: session.id, afterMs: READ_MS, onceShown: true, update: () => ({ effect }) };
  },

  loadDrafts: (scene) => (mayChange(scene, null) && !scene.view.savedDrafts ? soon(null, loadDrafts) : null),

  loadHistory: (scene) => (scene.view.savedDrafts ? soon(null, loadHistory) : null),

  findAgents(scene) {
    const { focus } = scene.view;
    const isChoosing = focus.type === 'form' || (focus.type === 'palette' && focus.topic?.name === 'handoff');
    const areWanted = isChoosing || (scene.purpose.type === 'manage' && hasNoSessions(scene));
    const machine = isChoosing ? machineInFocus(scene) : null;
    if (!areWanted || agentsOn(scene.view, machine).status !== 'unknown') return null;
    return isConnected(scene, machine) ? soon(machine, findAgents(machine)) : null;
  },

  findModels(scene) {
    const { focus } = scene.view;
    const topic = focus.type === 'palette' ? focus.topic : null;
    if (topic?.agents.status !== 'unknown' || !TOPICS[topic.name].needsModels) return null;
    const session = recordOf(scene, topic.session)?.session;
    return session && isConnected(scene) ? soon(topic, findModels(topic, session)) : null;
  },

  readDiff(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'diff' && focus.isLoading && isConnected(scene);
    return isDue ? soon(focus.session, readDiff(focus.session)) : null;
  },

  loadWordComparison: ({ view: { focus } }) =>
    focus.type === 'diff' && !focus.compareWords
      ? soon(focus.session, loadWordComparison(focus.session))
      : null,

  readLanding(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'landing' && focus.isLoading && isConnected(scene);
    return isDue ? soon(focus.into, readLanding(focus)) : null;
  },

  listImportable(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'import' && !focus.found && isConnected(scene);
    return isDue ? soon(focus.machine, listImportable(focus.machine)) : null;
  },

  proposeHandoff(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'handoff' && focus.status === 'loading' && isConnected(scene);
    return isDue ? soon(focus.session, proposeHandoff(focus)) : null;
  },

  readUsage(scene) {
    const { focus, selected } = scene.view;
    if (focus.type !== 'usage' || !isAnyConnected(scene)) return null;
    return soon(
      JSON.stringify([selected, scene.source.overview?.today, isConnected(scene)]),
      readUsage(scene),
    );
  },

  tryGrant(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'grant' || isBlank(focus.form) || !isConnected(scene)) return null;
    return {
      subject: JSON.stringify([trialKey(focus.form), openRequests(scene).map(requestKey)]),
      afterMs: SEARCH_MS,
      update: () => ({ effect: tryDraft(focus.form) }),
    };
  },

  readArchive(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'goal' || !isConnected(scene)) return null;
    const { session } = focus;
    return soon(`${session} ${recordOf(scene, session)?.session.goal?.id}`, readArchive(session));
  },

  /** Listing has the supervisor look at the pinned files. What has lapsed then arrives as a change. */
  checkPins: (scene) =>
    scene.view.focus.type === 'grants' && isAnyConnected(scene) ? soon(null, call('grant/list', {})) : null,

  readLedger(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'ledger' || !wantsOlder(focus) || !canReadLedger(scene, focus.query)) return null;
    return soon(focus.entries, readLedger(focus));
  },

  markSeen: (scene) =>
    isMarkDue(scene) ? { subject: scene.view.absence.markedAt, afterMs: 0, update: mark } : null,

  completeDirectory(scene) {
    const { focus, form } = scene.view;
    if (focus.type !== 'form' || form.field !== 'directory' || !isConnected(scene)) return null;
    const effect = completeDirectory(scene);
    return { subject: typedDirectory(form), afterMs: COMPLETE_MS, update: () => ({ effect }) };
  },

  completeWord(scene) {
    const word = wordToComplete(scene);
    if (!word || !isConnected(scene)) return null;
    return {
      subject: `${word.place} ${word.query}`,
      afterMs: COMPLETE_MS,
      update: () => ({ effect: findOffers(word) }),
    };
  },

  searchOlder(scene) {
    const due = searchDue(scene);
    return due && { subject: due.subject, afterMs: SEARCH_MS, update: () => ({ effect: due.effect }) };
  },

  searchAll(scene) {
    if (!isSearchingAll(scene) || !isAnyConnected(scene)) return null;
    const query = paletteQuery(scene);
    return { subject: query, afterMs: SEARCH_MS, update: () => ({ effect: searchAll(query) }) };
  },

  announce(scene) {
    const [first] = scene.view.alerts.pending;
    return first ? { subject: first, afterMs: announceAfterMs(scene), update: announce } : null;
  },

  title(scene) {
    if (!scene.source.overview) return null;
    const title = titleOf(scene);
    return soon(
      title,
      perform(({ announcer }) => announcer.setTitle(title)),
    );
  },

  closePopup(scene) {
    const { decided, notice, lastKeyAt, focus } = scene.view;
    if (focus.type === 'grant') return null;
    if (scene.purpose.type !== 'answer' || !scene.source.overview || !isConnected(scene, null)) return null;
    if (machinesIn(scene, 'connecting').length > 0) return null;
    // Someone who has only opened it must get to read that a host is missing.
    if (lastKeyAt === 0 && machinesIn(scene, 'away').length > 0) return null;
    if (openRequests(scene).length + decided.length > 0 || notice?.tone === 'failed') return null;
    return { subject: lastKeyAt, afterMs: LINGER_MS, update: () => ({ leaving: 'left' }) };
  },

  leave(scene) {
    const { leaving, sending, decided, form } = scene.view;
    if (!leaving) return null;
    const isSending = sending.length + decided.length > 0 || form.isSubmitting;
    const isSaving = unsavedDrafts(scene.view).length > 0;
    const waits = (isSending && isAnyConnected(scene)) || (isSaving && isConnected(scene, null));
    const update: Update = (last) => {
      const unsaved = unsavedDrafts(last.view).flatMap(([, text]) => (text === '' ? [] : [text]));
      const effect = perform((ports) => {
        // Not awaited: a supervisor that hangs must not keep the person here.
        if (isLooking(last)) void sendMark(last)(ports);
        ports.end({ exit: leaving, unsaved });
      });
      return { effect };
    };
    return { subject: waits, afterMs: waits ? LEAVE_MS : 0, update };
  },
};

/** By a name that stays the same from one scene to the next. */
export function errandsDue(scene: Scene): Map<string, Errand> {
  const due = new Map(draftsToSave(scene));
  for (const machine of reportsDue(scene))
    due.set(`report ${machine ?? ''}`, soon(null, readReport(machine)));
  for (const [name, errandFor] of Object.entries(ERRANDS)) {
    const errand = errandFor(scene);
    if (errand) due.set(name, errand);
  }
  return due;
}

function draftsToSave(scene: Scene): [string, Errand][] {
  const { savedDrafts, leaving } = scene.view;
  // Saving before loading would overwrite a draft that the person has not seen.
  if (!savedDrafts || !isConnected(scene, null)) return [];
  return unsavedDrafts(scene.view).map(([key, text]) => [
    `${leaving ? 'saveAtOnce' : 'save'} ${key}`,
    { subject: text, afterMs: leaving ? 0 : SAVE_MS, update: () => ({ effect: saveDraft(key, text) }) },
  ]);
}

function mayChange(scene: Scene, machine: Machine): boolean {
  return isConnected(scene, machine) && scene.purpose.type !== 'watch';
}

function isEndInSight(scene: Scene): boolean {
  const { presence, reading } = scene.view;
  if (presence === 'elsewhere' || reading.subagent) return false;
  if (layoutOf(scene).paneWidth === 0 || !transcriptOf(scene)) return false;
  return transcriptWindow(scene).atEnd;
}

function soon(subject: unknown, effect: Effect): Errand {
  return { subject, afterMs: 0, update: () => ({ effect }) };
}

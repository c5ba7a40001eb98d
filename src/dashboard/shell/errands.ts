/** Whatever happens without a key: each errand is due for as long as the scene calls for it. */

import { sameTranscript } from '../../model/transcript.ts';
import { isMarkDue, mark, readReport, reportsDue } from '../attention/absence.ts';
import { announce, announceAfterMs, titleOf } from '../attention/alerts.ts';
import { backlogReads } from '../backlog/tasks.ts';
import { perform, type Update } from '../core/change.ts';
import { type Errand, type Errands, soon } from '../core/errand.ts';
import { TIMING } from '../core/guard.ts';
import { focusedPage } from '../core/page.ts';
import { recordsOf, type Scene } from '../core/scene.ts';
import { HOLD_STILL_MS, isHoldingStill } from '../list/order.ts';
import { findAgents } from '../machines/known-agents.ts';
import { findRecent } from '../new-session/recent.ts';
import { noteStopSeen } from '../next/round.ts';
import { READING } from '../pane/errands.ts';
import { mainPane, wantedTranscript } from '../pane/pane.ts';
import { readTurns } from '../turns/known-turns.ts';
import { tiledTranscripts, trimTiles } from '../wall/transcripts.ts';
import { tiledRecords } from '../wall/wall.ts';
import { draftErrands } from '../writing/draft-sharing.ts';
import { loadHistory } from '../writing/drafts.ts';
import { contentsShown, handleSilence } from './input.ts';
import { LEAVING } from './leaving.ts';

const NOTICE_MS = 4000;

const ERRANDS: Errands = {
  silence({ view }) {
    const { waiting } = view.guard;
    return waiting && { subject: waiting, afterMs: waiting.silenceMs, update: handleSilence };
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

  loadHistory: (scene) => (scene.view.savedDrafts ? soon(null, loadHistory) : null),

  markSeen: (scene) =>
    isMarkDue(scene) ? { subject: scene.view.absence.markedAt, afterMs: 0, update: mark } : null,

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

  findAgents,
  findRecent,

  follow(scene) {
    if (scene.purpose.type === 'answer') return null;
    const tiled = tiledTranscripts(scene);
    const inPane = wantedTranscript(mainPane(scene));
    const wanted = inPane && !tiled.some((id) => sameTranscript(id, inPane)) ? [...tiled, inPane] : tiled;
    return soon(
      JSON.stringify(wanted),
      perform(({ source }) => source.follow(wanted)),
    );
  },

  ...READING,
  trimTiles,
  readTurns: (scene) => readTurns(scene, tiledRecords(scene)),
  noteStopSeen,

  ...LEAVING,
};

function noteSeen(content: string): Errand {
  const update: Update = ({ view: { guard } }) => ({ guard: { ...guard, seen: [...guard.seen, content] } });
  return { subject: content, afterMs: TIMING.seenMs, onceShown: true, update };
}

/** By a name that stays the same from one scene to the next. */
export function errandsDue(scene: Scene): Map<string, Errand> {
  const due = draftErrands(scene);
  for (const machine of reportsDue(scene))
    due.set(`report ${machine ?? ''}`, soon(null, readReport(machine)));
  for (const [name, errand] of backlogReads(scene)) due.set(name, errand);
  for (const [name, errandFor] of Object.entries(ERRANDS)) {
    const errand = errandFor(scene);
    if (errand) due.set(name, errand);
  }
  for (const content of contentsShown(scene)) {
    if (!scene.view.guard.seen.includes(content)) due.set(`seen ${content}`, noteSeen(content));
  }
  const { focus } = scene.view;
  for (const [name, errandFor] of Object.entries(focusedPage(scene).errands ?? {})) {
    const errand = errandFor(scene, focus);
    if (errand) due.set(`${focus.type}.${name}`, errand);
  }
  return due;
}

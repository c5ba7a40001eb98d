/** Keeps enough of the transcript in the pane loaded, searched and marked as read. */

import { LIMITS } from '../../model/limits.ts';
import { isAway } from '../attention/absence.ts';
import { call, perform } from '../core/change.ts';
import { after, type Errands, soon } from '../core/errand.ts';
import { layoutOf, type Scene, selectedRecord } from '../core/scene.ts';
import { isConnected, mayChange, selectedMachine } from '../machines/machines.ts';
import { mainPane, transcriptOf } from './pane.ts';
import { contentOf, transcriptWindow } from './reading.ts';
import { searchOlder } from './search-page.ts';

declare module '../core/view.ts' {
  interface View {
    /** Sessions that stay unread although they are in sight, until the person opens them or goes on from them. */
    keptUnread: readonly string[];
  }
}

export const READ_MS = 500;
/** The next batch is asked for when this few items are left above the window. */
const ITEMS_AHEAD = 20;

export const READING: Errands = {
  loadOlder(scene) {
    const transcript = transcriptOf(mainPane(scene));
    if (!transcript?.hasOlder || layoutOf(scene).paneWidth === 0) return null;
    if (!isConnected(scene, selectedMachine(scene))) return null;
    const isSeeking =
      typeof scene.view.reading.sought === 'number' || scene.view.reading.messageBefore !== null;
    if (!isSeeking && transcriptWindow(mainPane(scene)).top.index >= ITEMS_AHEAD) return null;
    return soon(
      `${transcript.session} ${transcript.items[0]?.seq}`,
      perform(({ source }) => source.loadOlder(transcript)),
    );
  },

  forgetOlder(scene) {
    const { anchor, subagent, sought } = scene.view.reading;
    const transcript = transcriptOf(mainPane(scene));
    if (anchor || sought !== null || !transcript || transcript.items.length <= 3 * LIMITS.pageItems)
      return null;
    // Where many items fold into few rows, those that were let go would be loaded again at once.
    const ahead = contentOf(mainPane(scene)).items[transcriptWindow(mainPane(scene)).top.index - ITEMS_AHEAD];
    if (!ahead || ahead.seq < (transcript.items.at(-LIMITS.pageItems)?.seq ?? 0)) return null;
    return soon(
      subagent,
      perform(({ source }) => source.forgetOlder(transcript)),
    );
  },

  searchOlder,

  markRead(scene) {
    const session = selectedRecord(scene)?.session;
    if (!session?.unread || !mayChange(scene, selectedMachine(scene)) || !isEndInSight(scene)) return null;
    if (scene.view.keptUnread.includes(session.id)) return null;
    const effect = call('session/mark-read', { session: session.id });
    return { ...after(READ_MS, session.id, effect), onceShown: true };
  },
};

function isEndInSight(scene: Scene): boolean {
  if (isAway(scene) || scene.view.reading.subagent) return false;
  if (layoutOf(scene).paneWidth === 0 || !transcriptOf(mainPane(scene))) return false;
  return transcriptWindow(mainPane(scene)).atEnd;
}

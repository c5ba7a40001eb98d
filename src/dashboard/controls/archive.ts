/** Archiving loses nothing, so it takes one key, and another undoes it. */

import { whyNotArchivable } from '../../model/archive.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import type { Action, ActionResult } from '../core/action.ts';
import { keyOf } from '../core/lookup.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { chosenRecords } from '../list/marks.ts';
import { callEach, describeRemarks, nameSessions, sortOut, withoutMarks } from './several.ts';

declare module '../core/view.ts' {
  interface View {
    /** The ids of the sessions that this dashboard archived last. */
    justArchived: readonly string[];
  }
}

/** Archives the sessions, or brings them back if all are archived. */
export function toggleArchived(scene: Scene, records: readonly SessionRecord[]): ActionResult {
  if (records.length === 0) return 'No session is selected.';
  const archived = records.some(({ session }) => !session.archived);
  const { fit, leftOut } = sortOut(scene, records, (record) => (archived ? whyNotArchivable(record) : null));
  if (fit.length === 0) return describeRemarks(leftOut).join(' ');
  return {
    ...withoutMarks(scene),
    effect: callEach({
      sessions: fit.map(({ session }) => session).filter((session) => Boolean(session.archived) !== archived),
      leftOut,
      call: (source, { id }) =>
        source.call('session/archive', { session: id, archived }).then(() => undefined),
      done: archived ? wereArchived : (_, sessions) => ({ text: `Brought back ${nameSessions(sessions)}.` }),
    }),
  };
}

function wereArchived(scene: Scene, sessions: Session[]) {
  const key = keyOf(scene, 'session.undo-archive') || `${keyOf(scene, 'palette.open')}undo`;
  return {
    text: `Archived ${nameSessions(sessions)}. ${key} undoes that.`,
    justArchived: sessions.map(({ id }) => id),
  };
}

function undo(scene: Scene): ActionResult {
  const records = scene.view.justArchived
    .flatMap((id) => recordOf(scene, id) ?? [])
    .filter(({ session }) => session.archived);
  if (records.length === 0) return 'There is no archiving to undo.';
  const result = toggleArchived(scene, records);
  return typeof result === 'string' ? result : { effect: result.effect };
}

export const ARCHIVE_KEYS: Action[] = [
  {
    id: 'session.archive',
    keys: ['A'],
    spareKeys: ['ctrl+a'],
    title: 'Archive the session, or bring it back',
    hint(scene) {
      const session = selectedRecord(scene)?.session;
      if (session?.archived) return 'bring back';
      return session?.lastTurn || scene.view.marked.length > 0 ? 'archive' : null;
    },
    caution: 'alone',
    palette: true,
    run: (scene) => toggleArchived(scene, chosenRecords(scene)),
  },
  {
    id: 'session.undo-archive',
    keys: ['ctrl+_', 'ctrl+-'],
    spareKeys: [],
    title: 'Undo the last archiving',
    palette: true,
    run: undo,
  },
];

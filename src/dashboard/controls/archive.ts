/** Archiving loses nothing, so it takes one key, and another undoes it. */

import { describeUndelivered, whyNotArchivable } from '../../model/archive.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { type Action, type ActionResult, withSession } from '../core/action.ts';
import { keyOf } from '../core/lookup.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { select } from '../list/rows.ts';
import { type Batch, carryOut, describeRemarks, nameSessions, saying, sortOut } from './several.ts';

declare module '../core/view.ts' {
  interface View {
    /** The ids of the sessions that this dashboard archived last. */
    justArchived: readonly string[];
  }
}

function setting(archived: boolean): Batch['call'] {
  return async (source, { session }) =>
    void (await source.call('session/archive', { session: session.id, archived }));
}

const archive: Batch = {
  answer: 'archive',
  verb: 'Archive',
  obstacle: (record) => (record.session.archived ? 'It is archived already.' : whyNotArchivable(record)),
  consequence: () => 'Out of the list, whole and searchable. Nothing is lost.',
  call: setting(true),
  done(scene, records) {
    const key = keyOf(scene, 'session.undo-archive') || `${keyOf(scene, 'palette.open')}undo`;
    return {
      text: `Archived ${nameSessions(records)}. ${key} undoes that.${describeUndelivered(records)}`,
      justArchived: records.map(({ session }) => session.id),
    };
  },
};

const bringBack: Batch = {
  answer: 'archive',
  verb: 'Bring back',
  obstacle: () => null,
  consequence: () => 'Back into the list.',
  call: setting(false),
  done: saying('Brought back'),
};

/** Archives the sessions, or brings them back if all are archived. */
export function archiving(records: readonly SessionRecord[]): Batch {
  return records.every(({ session }) => session.archived) ? bringBack : archive;
}

export function toggleArchived(scene: Scene, records: readonly SessionRecord[]): ActionResult {
  const batch = archiving(records);
  const { fit, leftOut } = sortOut(scene, records, batch);
  return fit.length > 0 ? { effect: carryOut(scene, records, batch) } : describeRemarks(leftOut).join(' ');
}

function undo(scene: Scene): ActionResult {
  const records = scene.view.justArchived
    .flatMap((id) => recordOf(scene, id) ?? [])
    .filter(({ session }) => session.archived);
  if (records.length === 0) return 'There is no archiving to undo.';
  const done: Batch['done'] = (later, back) => ({
    // By now the person may be writing to another session.
    ...(later.view.focus.type === 'pane' && select(later, back[0]?.session.id ?? null)),
    ...bringBack.done(later, back),
  });
  return { effect: carryOut(scene, records, { ...bringBack, done }) };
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
      return session?.lastTurn ? 'archive' : null;
    },
    caution: 'alone',
    palette: true,
    run: withSession((scene, record) => toggleArchived(scene, [record])),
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

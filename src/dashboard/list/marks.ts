/** Marked sessions, on which a key acts together. */
import type { SessionRecord } from '../../model/overview.ts';
import { type Action, MANAGING } from '../core/action.ts';
import { perScene, recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { rowAtCursor } from './rows.ts';

declare module '../core/view.ts' {
  interface View {
    /** Session ids, in the order of marking. */
    marked: readonly string[];
  }
}

/** Marks count only while the list has the keys. */
export const markedRecords = perScene((scene): SessionRecord[] =>
  scene.view.pane === 'list' ? scene.view.marked.flatMap((id) => recordOf(scene, id) ?? []) : [],
);

/** The marked sessions, or else the selected one. */
export function chosenRecords(scene: Scene): SessionRecord[] {
  const marked = markedRecords(scene);
  return marked.length > 0 ? marked : [selectedRecord(scene) ?? []].flat();
}

export const MARK: Action = {
  id: 'list.mark',
  keys: ['space'],
  spareKeys: ['insert'],
  title: 'Mark the session, or all of a folded group, to act on several at once',
  serves: MANAGING,
  hint(scene) {
    if (rowAtCursor(scene)?.type === 'heading') return 'mark all';
    return scene.view.marked.length > 0 ? 'mark' : null;
  },
  palette: true,
  run(scene) {
    const row = rowAtCursor(scene);
    if (!row) return 'No session is selected.';
    const ids = (row.type === 'heading' ? row.group.records : [row.record]).map(({ session }) => session.id);
    const marked = new Set(scene.view.marked);
    const areAllMarked = ids.every((id) => marked.has(id));
    for (const id of ids) marked[areAllMarked ? 'delete' : 'add'](id);
    return { marked: [...marked] };
  },
};

export const UNMARK: Action = {
  id: 'list.unmark',
  keys: ['escape'],
  title: 'Clear the marks',
  serves: MANAGING,
  hint: 'unmark',
  applies: ({ view }) => view.marked.length > 0,
  run: () => ({ marked: [] }),
};

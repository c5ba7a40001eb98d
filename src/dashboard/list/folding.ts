/** Folding a repository's sessions into its heading, and showing the archive. */

import type { Action, ActionResult } from '../core/action.ts';
import { type Change, changed } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { type Group, hasHeading, isFiltered } from './groups.ts';
import { listRows, rowAtCursor, select, selectRow, takesCursor } from './rows.ts';

function fold(scene: Scene, group: Group): ActionResult {
  if (isFiltered(scene))
    return `A filter shows all that it finds. ${keyOf(scene, 'list.unfilter')} clears it.`;
  const folded = [...new Set([...scene.view.folded, group.key])];
  return { folded, ...selectRow(scene, { type: 'heading', group }) };
}

export function unfold(scene: Scene, { key, records: [first] }: Group): Change {
  return {
    folded: scene.view.folded.filter((other) => other !== key),
    ...select(scene, first?.session.id ?? null),
  };
}

export function toggleGroup(scene: Scene, group: Group): ActionResult {
  return group.isFolded ? unfold(scene, group) : fold(scene, group);
}

export const FOLD: Action = {
  id: 'list.fold',
  keys: ['left'],
  spareKeys: ['-'],
  title: "Fold the repository's sessions into its heading",
  run(scene) {
    const group = rowAtCursor(scene)?.group;
    return group && hasHeading(group) ? fold(scene, group) : 'There is no group to fold.';
  },
};

function showArchive(scene: Scene): ActionResult {
  const { archiveOrder, selected } = scene.view;
  if (archiveOrder.length === 0) return 'Nothing is archived.';
  const shown = { archive: { from: selected }, pane: 'list' } as const;
  const first = listRows(changed(scene, shown)).find((row) => row.group.isArchive && takesCursor(row));
  return first ? { ...shown, ...selectRow(scene, first) } : shown;
}

/** The cursor goes back to where it was, unless it has left the archive already. */
export function hideArchive(scene: Scene): Change {
  const { archive, order } = scene.view;
  if (!rowAtCursor(scene)?.group.isArchive) return { archive: null };
  return { archive: null, ...select(scene, order.find((id) => id === archive?.from) ?? null) };
}

export const TOGGLE_ARCHIVE: Action = {
  id: 'list.archive',
  keys: ['V'],
  spareKeys: ['ctrl+v'],
  title: 'Show or hide the archived sessions',
  hint: ({ view }) => (view.archive ? 'hide archive' : view.order.length === 0 ? 'show archive' : null),
  caution: 'last',
  palette: true,
  run: (scene) => (scene.view.archive ? hideArchive(scene) : showArchive(scene)),
};

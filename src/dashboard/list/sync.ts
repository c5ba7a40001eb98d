/** Keeps the order, the cursor and the marks true while sessions come, go and change. */

import { type Change, changed } from '../core/change.ts';
import { recordsOf, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { isHeardOf } from '../machines/machines.ts';
import { syncDensity } from './density.ts';
import { byNeed, ordersOf, recordsById } from './order.ts';
import { cursorRow, type ListRow, listRows, selectRow, takesCursor } from './rows.ts';

export function syncList(before: Scene): Change {
  const { order, archiveOrder } = ordersOf(before);
  const isSame = order === before.view.order && archiveOrder === before.view.archiveOrder;
  const reordered = isSame ? {} : { order, archiveOrder };
  const scene = changed(before, reordered);
  return {
    ...reordered,
    ...syncDensity(scene),
    ...syncMarks(scene, before.view),
    ...syncCursor(scene, before.view),
  };
}

/** A mark goes with a session that is removed, archived or brought back. */
function syncMarks(scene: Scene, before: View): Change {
  const { marked, archiveOrder } = scene.view;
  if (marked.length === 0) return {};
  const [wasArchived, isArchived] = [new Set(before.archiveOrder), new Set(archiveOrder)];
  const kept = marked.filter((id) =>
    recordsById(recordsOf(scene)).has(id)
      ? wasArchived.has(id) === isArchived.has(id)
      : !isHeardOf(scene, id),
  );
  return kept.length < marked.length ? { marked: kept } : {};
}

function syncCursor(scene: Scene, before: View): Change {
  const { selected, archiveOrder, focus } = scene.view;
  const wasInList = selected !== null && before.order.includes(selected);
  const isJustArchived = wasInList && archiveOrder.includes(selected);
  if (cursorRow(scene) >= 0 && !isJustArchived) return {};

  const former = wasInList ? before.order : before.archiveOrder;
  // The answer that names a new session may overtake the event that adds it.
  if (selected !== null && !former.includes(selected) && !recordsById(recordsOf(scene)).has(selected))
    return {};

  const rows = listRows(changed(scene, { selected: null })).filter(takesCursor);
  if (selected === null && rows.length === 0) return {};
  const wanted = selected === null ? mostPressing(scene) : neighbours(former, selected);
  const row = (focus.type === 'filter' ? undefined : firstOf(rows, wanted)) ?? rows[0];
  return { ...selectRow(scene, row), pane: 'list' };
}

function mostPressing(scene: Scene): string[] {
  return byNeed(recordsOf(scene)).map(({ session }) => session.id);
}

/** Those below it, and then those above, the nearest first. */
function neighbours(order: readonly string[], id: string): string[] {
  const place = order.indexOf(id);
  return [...order.slice(place + 1), ...order.slice(0, place).reverse()];
}

/** The archive, if it is shown, gets the cursor only when the list has no other place for it. */
function firstOf(rows: ListRow[], ids: string[]): ListRow | undefined {
  const byId = new Map(rows.flatMap((row) => (row.type === 'session' ? [[row.record.session.id, row]] : [])));
  const found = ids.flatMap((id) => byId.get(id) ?? []);
  return found.find(({ group }) => !group.isArchive) ?? found[0];
}

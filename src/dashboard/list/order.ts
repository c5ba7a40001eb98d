import { type SessionRecord, urgencyOf } from '../../model/overview.ts';
import { type Change, changed } from '../core/change.ts';
import { keepLast } from '../core/memo.ts';
import { recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { listedRecords, select } from './rows.ts';

/** How long after a key in the list its rows stay where they are. */
export const HOLD_STILL_MS = 1500;

export function isHoldingStill({ view, now }: Scene): boolean {
  return view.pane === 'list' && view.focus.type === 'pane' && now - view.lastKeyAt < HOLD_STILL_MS;
}

/**
 * Whoever needs the person goes first. The selected row keeps its place while the others sort
 * around it, and none moves while the person is moving. Gives the same array if nothing changed.
 */
function orderRows(scene: Scene): readonly string[] {
  const { order, selected } = scene.view;
  return arrange(ranking(recordsOf(scene)), order, selected, isHoldingStill(scene));
}

const ranking = keepLast((records: readonly SessionRecord[]) =>
  records
    .toSorted((a, b) => urgencyOf(b) - urgencyOf(a) || waitingSince(a) - waitingSince(b))
    .map(({ session }) => session.id),
);

const arrange = keepLast(
  (ranked: string[], order: readonly string[], selected: string | null, holdsStill: boolean) => {
    const present = new Set(ranked);
    const kept = order.filter((id) => present.has(id));
    const next = holdsStill ? [...new Set([...kept, ...ranked])] : pin(ranked, selected, kept);
    return next.length === order.length && next.every((id, index) => id === order[index]) ? order : next;
  },
);

function pin(ranked: string[], selected: string | null, before: string[]): string[] {
  if (selected === null || !before.includes(selected)) return ranked;
  return ranked.filter((id) => id !== selected).toSpliced(before.indexOf(selected), 0, selected);
}

function waitingSince({ session, requests }: SessionRecord): number {
  return requests[0]?.openedAt ?? (session.state === 'needs-you' ? session.stateSince : 0);
}

export function syncList(scene: Scene): Change {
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

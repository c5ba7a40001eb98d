/** Which sessions get a tile, and where. No tile moves unless the window shrinks. */

import { hostOf } from '../../model/host.ts';
import { needOf } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, recordsOf, type Scene } from '../core/scene.ts';
import { recordsById } from '../list/order.ts';
import { machinesIn } from '../machines/machines.ts';
import type { Places, Wall } from './wall.ts';

/** The strongest first. On a full wall, a session takes the tile of one with a weaker claim. */
const CLAIMS = ['cursor', 'request', 'live', 'waiting', 'none'] as const;
type Claim = (typeof CLAIMS)[number];

const NONE_CHOSEN: Wall['chosen'] = [];

function isAtWork({ session: { state } }: SessionRecord): boolean {
  return state === 'working' || state === 'starting';
}

/** Those that belong on the wall, whether or not they fit. */
export const wantedRecords = perScene((scene) =>
  wantedAmong(recordsOf(scene), scene.view.wall?.chosen ?? NONE_CHOSEN, scene.view.order),
);

const wantedAmong = keepLast(
  (records: readonly SessionRecord[], chosen: readonly string[], order: readonly string[]) => {
    const inOrder = (ids: Iterable<string>) => [...ids].flatMap((id) => recordsById(records).get(id) ?? []);
    if (chosen.length > 0) return inOrder(chosen);
    // While the list holds still, its order lacks the newest sessions.
    const all = inOrder(new Set([...order, ...recordsById(records).keys()]));
    return all.filter((record) => isAtWork(record) || needOf(record));
  },
);

/** Gives the same array if nothing changed. */
export function placesFor(scene: Scene, { places, capacity, chosen }: Wall): Places {
  const { selected, beforeBar } = scene.view;
  // A key must not meet another session than it was meant for. A pane that only watches has no such key.
  const [cursor, formerCursor] = scene.purpose.type === 'manage' ? [selected, beforeBar?.selected] : [];
  const away = machinesIn(scene, 'away')
    .map((machine) => `<${machine ?? ''}>`)
    .join('');
  return placesAmong(
    recordsOf(scene),
    wantedRecords(scene),
    chosen,
    places,
    capacity,
    cursor,
    formerCursor,
    away,
  );
}

/** Takes plain values, so that a frame of a stream does not pay for it. */
const placesAmong = keepLast(
  (
    records: readonly SessionRecord[],
    wantedInOrder: readonly SessionRecord[],
    chosen: readonly string[],
    before: Places,
    capacity: number,
    cursor: string | null | undefined,
    formerCursor: string | null | undefined,
    away: string,
  ): Places => {
    const byId = recordsById(records);
    const wanted = new Set(wantedInOrder.map(({ session }) => session.id));

    function claimOf(id: string): Claim {
      const record = byId.get(id);
      if (id === cursor || id === formerCursor) return 'cursor';
      if (!record || !wanted.has(id)) return 'none';
      if (away.includes(`<${hostOf(id) ?? ''}>`)) return 'waiting';
      const need = needOf(record);
      if (need === 'request') return 'request';
      return isAtWork(record) || need === 'question' || need === 'failure' ? 'live' : 'waiting';
    }

    const mayStay = (id: string) => wanted.has(id) || (byId.has(id) && !byId.get(id)?.session.archived);
    const staying = before.map((id) => (id !== null && mayStay(id) ? id : null));
    const places = arrange(
      chosen.length <= capacity ? inChosenPlaces(staying, chosen, wanted) : staying,
      [...wanted],
      capacity,
      (id) => CLAIMS.indexOf(claimOf(id)),
    );
    const isSame = places.length === before.length && places.every((id, index) => id === before[index]);
    return isSame ? before : places;
  },
);

/** A chosen session gets the place that it was named for, whichever host answers first. */
function inChosenPlaces(before: Places, chosen: readonly string[], wanted: ReadonlySet<string>): Places {
  const places = [...before];
  for (const [index, id] of chosen.entries())
    if (wanted.has(id) && !places.includes(id)) places[index] ??= id;
  return Array.from(places, (id) => id ?? null);
}

function arrange(before: Places, wanted: string[], capacity: number, rankOf: (id: string) => number): Places {
  /** As many as fit, in the order that they had. */
  function strongest(ids: string[]): string[] {
    if (ids.length <= capacity) return ids;
    const ranked = ids.map((id) => ({ id, rank: rankOf(id) })).sort((a, b) => a.rank - b.rank);
    const kept = new Set(ranked.slice(0, capacity).map(({ id }) => id));
    return ids.filter((id) => kept.has(id));
  }

  const places: (string | null)[] =
    before.length > capacity ? strongest(before.filter((id) => id !== null)) : [...before];
  for (const id of strongest(wanted.filter((each) => !places.includes(each)))) {
    const ranks = places.map((holder) => (holder === null ? CLAIMS.length : rankOf(holder)));
    const weakest = Math.max(...ranks);
    // A place that is empty, or whose session has come to rest, is used before the other tiles shrink.
    if (weakest >= CLAIMS.indexOf('none')) places[ranks.indexOf(weakest)] = id;
    else if (places.length < capacity) places.push(id);
    else if (weakest > rankOf(id)) places[ranks.lastIndexOf(weakest)] = id;
  }
  return places;
}

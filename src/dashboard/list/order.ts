/** The order of the sessions, which follows their needs, but never under the person's hand. */

import { NEEDS, needOf } from '../../model/need.ts';
import { type SessionRecord, urgencyOfState } from '../../model/overview.ts';
import { keepLast } from '../core/memo.ts';
import { recordsOf, type Scene, watchesOne } from '../core/scene.ts';
import { sessionOf, type View } from '../core/view.ts';
import { repositoriesIn, repositoryKey } from './repositories.ts';

declare module '../core/view.ts' {
  interface View {
    /** Session ids, as the list shows them: by repository, and without the archive. */
    order: readonly string[];
    archiveOrder: readonly string[];
  }
}

type Orders = Pick<View, 'order' | 'archiveOrder'>;

/** How long after a key in the list its rows stay where they are. */
export const HOLD_STILL_MS = 1500;

export function isHoldingStill({ view, now }: Scene): boolean {
  return view.pane === 'list' && view.focus.type === 'pane' && now - view.lastKeyAt < HOLD_STILL_MS;
}

export const recordsById = keepLast(
  (records: readonly SessionRecord[]) => new Map(records.map((record) => [record.session.id, record])),
);

/** Whoever needs the person goes first, and of those the one that has waited longest. */
export const byNeed = keepLast((records: readonly SessionRecord[]) =>
  records
    .map((record) => ({ record, ...standingOf(record) }))
    .sort((a, b) => a.rank - b.rank || a.since - b.since)
    .map(({ record }) => record),
);

function standingOf(record: SessionRecord): { rank: number; since: number } {
  const { session, requests } = record;
  const need = needOf(record);
  if (need) return { rank: NEEDS.indexOf(need), since: requests[0]?.openedAt ?? session.stateSince };
  if (session.archived) return { rank: Number.MAX_SAFE_INTEGER, since: -session.stateSince };
  return { rank: NEEDS.length + urgencyOfState('needs-you') - urgencyOfState(session.state), since: 0 };
}

/** Gives the same arrays if nothing changed. */
export function ordersOf(scene: Scene): Orders {
  const { order, archiveOrder, selected, focus } = scene.view;
  const records = recordsOf(scene);
  if (watchesOne(scene)) return { order: sameIfEqual(idsOf(records), order), archiveOrder };
  const holdsStill = isHoldingStill(scene);
  // Moving among rows that hold still changes nothing, so no key pays for arranging them.
  const isMoving = holdsStill && selected !== null && order.includes(selected);
  return arrange(records, order, archiveOrder, isMoving ? null : selected, sessionOf(focus), holdsStill);
}

const arrange = keepLast(
  (
    records: readonly SessionRecord[],
    order: readonly string[],
    archiveOrder: readonly string[],
    selected: string | null,
    inFocus: string | undefined,
    holdsStill: boolean,
  ): Orders => {
    // One that is archived from elsewhere stays until the person has finished with it.
    const isPutAway = ({ session: { id, archived }, requests }: SessionRecord) =>
      archived && requests.length === 0 && !(id === inFocus && order.includes(id));
    const ranked = holdsStill ? asBefore(records, [...order, ...archiveOrder], selected) : byNeed(records);
    const arranged = (part: SessionRecord[], before: readonly string[]) => {
      const { heads, headOf, childrenOf } = familiesIn(part);
      const inPlace = (run: SessionRecord[], kept: string | null) =>
        holdsStill ? idsOf(run) : keepPlace(idsOf(run), kept, before);
      const next = intoRuns(heads, records)
        .flatMap((run) => inPlace(run, headOf(selected)))
        .flatMap((id) => [id, ...inPlace(childrenOf.get(id) ?? [], selected)]);
      return sameIfEqual(next, before);
    };
    return {
      order: arranged(
        ranked.filter((record) => !isPutAway(record)),
        order,
      ),
      archiveOrder: arranged(ranked.filter(isPutAway), archiveOrder),
    };
  },
);

/** A new session joins only if it pushes no row down, or if the person has gone to it. */
function asBefore(records: readonly SessionRecord[], before: string[], selected: string | null) {
  const kept = before.flatMap((id) => recordsById(records).get(id) ?? []);
  if (kept.length === records.length) return kept;
  const known = new Set(before);
  const last = kept.at(-1)?.session;
  const joins = ({ session }: SessionRecord) =>
    !known.has(session.id) &&
    (!last ||
      session.id === selected ||
      (!session.pinned && !session.parent && repositoryKey(session) === repositoryKey(last)));
  return [...kept, ...byNeed(records).filter(joins)];
}

/** A family stands where its most pressing member would. A child whose parent is elsewhere stands by itself. */
function familiesIn(part: SessionRecord[]) {
  const byId = new Map(part.map((record) => [record.session.id, record]));
  const headFor = (record: SessionRecord) => {
    const parent = byId.get(record.session.parent ?? '');
    return parent && repositoryKey(parent.session) === repositoryKey(record.session) ? parent : record;
  };
  const childrenOf = new Map<string, SessionRecord[]>();
  for (const child of part.filter((record) => headFor(record) !== record)) {
    const { id } = headFor(child).session;
    if (!childrenOf.get(id)?.push(child)) childrenOf.set(id, [child]);
  }
  function headOf(id: string | null): string | null {
    const record = byId.get(id ?? '');
    return record ? headFor(record).session.id : null;
  }
  return { heads: [...new Set(part.map(headFor))], headOf, childrenOf };
}

/** For each repository in turn, its pinned sessions and then its others. */
function intoRuns(part: SessionRecord[], records: readonly SessionRecord[]): SessionRecord[][] {
  const repositories = repositoriesIn(records);
  const runs = Array.from({ length: 2 * repositories.size }, (): SessionRecord[] => []);
  for (const record of part) {
    const place = repositories.get(repositoryKey(record.session))?.place ?? 0;
    runs[2 * place + (record.session.pinned ? 0 : 1)]?.push(record);
  }
  return runs;
}

/** The selected row keeps its place while the others sort around it. */
function keepPlace(run: string[], selected: string | null, before: readonly string[]): string[] {
  if (selected === null || !run.includes(selected) || !before.includes(selected)) return run;
  const members = new Set(run);
  const place = before.filter((id) => members.has(id)).indexOf(selected);
  return run.filter((id) => id !== selected).toSpliced(place, 0, selected);
}

function idsOf(records: readonly SessionRecord[]): string[] {
  return records.map(({ session }) => session.id);
}

function sameIfEqual(next: string[], before: readonly string[]): readonly string[] {
  return next.length === before.length && next.every((id, index) => id === before[index]) ? before : next;
}

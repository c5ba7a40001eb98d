/** A round takes the person through all that needs them, each thing once. */

import type { RequestGroup } from '../../model/identical-requests.ts';
import { type Need, needOf } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Change } from '../core/change.ts';
import type { Errand } from '../core/errand.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, recordOf, recordsOf, type Scene, selectedRecord } from '../core/scene.ts';
import { inboxGroups } from '../inbox/groups.ts';
import { requestKey } from '../inbox/inbox.ts';
import { stoppedLanding } from '../landing/summary.ts';
import { byNeed } from '../list/order.ts';
import { isStale } from '../machines/machines.ts';
import { READ_MS } from '../pane/errands.ts';
import { mainPane, transcriptOf } from '../pane/pane.ts';

declare module '../core/view.ts' {
  interface View {
    round: Round;
  }
}

/** A session that needs the person for something other than a request. */
export interface Stop {
  session: string;
  need: Exclude<Need, 'request'>;
  /** From `stopKey`. */
  key: string;
}

export interface Round {
  /** The stop that the pane shows. `isSeen` once its transcript has been on screen for a moment. */
  at: (Stop & { isSeen: boolean }) | null;
  /** The keys of the stops and requests that lie behind, and of those among them that still wait. */
  passed: readonly string[];
  left: readonly string[];
}

export const NO_ROUND: Round = { at: null, passed: [], left: [] };

/** Another turn, or a landing that stops, makes another stop. A result that is read, and then ready to land, stays the same one. */
export function stopKey({ session }: SessionRecord): string {
  return `${session.id} ${session.lastTurn?.endedAt} ${session.state} ${stoppedLanding(session)?.id}`;
}

/** The most pressing first, and of those the oldest. Nothing can be done on a machine that is away. */
export const stopsOf = perScene((scene): Stop[] =>
  stopsAmong(recordsOf(scene)).filter(({ session }) => !isStale(scene, session)),
);

const stopsAmong = keepLast((records: readonly SessionRecord[]): Stop[] =>
  byNeed(records).flatMap((record) => {
    const need = needOf(record);
    return need && need !== 'request' ? { session: record.session.id, need, key: stopKey(record) } : [];
  }),
);

interface Ahead {
  requests: RequestGroup[];
  stops: Stop[];
  /** Requests of machines that are away. They can only be read, so they come last. */
  stale: RequestGroup[];
}

export function aheadOf(scene: Scene): Ahead {
  const { at, passed } = scene.view.round;
  const groups = inboxGroups(scene).filter((group) =>
    group.some((each) => !passed.includes(requestKey(each))),
  );
  return {
    requests: groups.filter(([first]) => !isStale(scene, first.session)),
    stops: stopsOf(scene).filter(({ key, session }) => !passed.includes(key) && session !== at?.session),
    stale: groups.filter(([first]) => isStale(scene, first.session)),
  };
}

export function countLeft(scene: Scene): number {
  const { left } = scene.view.round;
  const keys = [
    ...inboxGroups(scene).map(([first]) => requestKey(first)),
    ...stopsOf(scene).map(({ key }) => key),
  ];
  return keys.filter((key) => left.includes(key)).length;
}

/** The stop that has the bar. A request takes the bar while it has the focus, or is that session's own. */
export function stopInSight(scene: Scene): Round['at'] {
  const { round, focus, selected } = scene.view;
  const hasRequest = focus.type === 'approval' || selectedRecord(scene)?.requests.length;
  return round.at?.session === selected && !hasRequest ? round.at : null;
}

/** Going to the list or to another session ends the round. */
export function syncRound(scene: Scene): Change {
  const { round, focus, pane, selected, beforeBar } = scene.view;
  // Other pages can be opened from the approval bar, and lead back to it.
  if (focus.type === 'approval' || (beforeBar && focus.type !== 'pane')) return {};
  const isOver = round.at ? round.at.session !== selected || pane === 'list' : round !== NO_ROUND;
  return {
    ...(isOver && { round: NO_ROUND }),
    ...(beforeBar && { beforeBar: null }),
    ...((isOver || !round.at) && releaseUnread(scene)),
  };
}

/** What was left for later is read like anything else once the person opens it by hand. */
function releaseUnread(scene: Scene): Change {
  const { round, pane, selected, keptUnread } = scene.view;
  const opened = round.at?.session ?? (pane === 'list' ? null : selected);
  const kept = keptUnread.filter((id) => id !== opened && recordOf(scene, id)?.session.unread);
  return kept.length < keptUnread.length ? { keptUnread: kept } : {};
}

/** So that a key that is held down goes past results without taking them for read. */
export function noteStopSeen(scene: Scene): Errand | null {
  const at = stopInSight(scene);
  if (!at || at.isSeen || !transcriptOf(mainPane(scene))) return null;
  const update = ({ view: { round } }: Scene) => ({ round: { ...round, at: { ...at, isSeen: true } } });
  return { subject: at, afterMs: READ_MS, onceShown: true, update };
}

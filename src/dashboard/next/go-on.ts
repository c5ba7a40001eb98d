/** From one thing that needs the person to the next. */

import { plural } from '../../model/format.ts';
import type { RequestGroup } from '../../model/identical-requests.ts';
import { needOf } from '../../model/need.ts';
import { type Change, call, changed, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { barGroup, enterBar, focusedGroup, leaveBar } from '../inbox/groups.ts';
import { requestKey } from '../inbox/inbox.ts';
import { select } from '../list/rows.ts';
import { isStale, machinesIn, whoIsAway } from '../machines/machines.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { aheadOf, countLeft, NO_ROUND, type Stop, stopInSight, stopKey } from './round.ts';

/** What became of the stop that the person leaves. */
type Outcome = 'read' | 'left' | 'dealt-with';

/** Tab, wherever it is pressed. */
export function goOn(scene: Scene): Change {
  const group = focusedGroup(scene);
  if (group) return leadOn(scene, behind(scene, group.map(requestKey), true), 'requests');
  const at = stopInSight(scene);
  if (at) return leadOn(scene, leaveStop(scene, at.isSeen ? 'read' : 'left'), 'requests');
  // Whoever writes to a session is at it already.
  const writtenTo = scene.view.focus.type === 'composer' && selectedRecord(scene);
  return leadOn(scene, writtenTo ? behind(scene, [stopKey(writtenTo)], false) : {}, 'requests');
}

/**
 * After a key that acts on a stop. That never leads into the approval bar, where the same key, pressed once
 * more, would decide a request.
 */
export function goOnAfter(scene: Scene, outcome: Outcome): Change {
  return leadOn(scene, leaveStop(scene, outcome), 'stops');
}

/** After a page has dealt with a session, which may be the stop of a round. */
export function goOnFrom(scene: Scene, session: string): Change {
  return stopInSight(scene)?.session === session ? goOnAfter(scene, 'dealt-with') : {};
}

function behind({ view: { round } }: Scene, keys: string[], stillWaits: boolean): Change {
  const left = stillWaits ? [...round.left, ...keys] : round.left;
  return { round: { ...round, passed: [...round.passed, ...keys], left } };
}

function leaveStop(scene: Scene, outcome: Outcome): Change {
  const { round, keptUnread } = scene.view;
  const record = recordOf(scene, round.at?.session ?? null);
  if (!record) return {};
  const { session } = record;
  const keys = [stopKey(record)];
  if (outcome === 'left' || isStale(scene, session.id)) return behind(scene, keys, true);
  const needOnceRead = needOf({ ...record, session: { ...session, unread: false } });
  return {
    ...behind(scene, keys, outcome === 'read' && needOnceRead !== null),
    keptUnread: keptUnread.filter((id) => id !== session.id),
    effect: session.unread ? call('session/mark-read', { session: session.id }) : undefined,
  };
}

function leadOn(before: Scene, left: Change, first: 'requests' | 'stops'): Change {
  const scene = changed(before, left);
  const { requests, stops, stale } = aheadOf(scene);
  const stop =
    stops.find(({ session, need }) => session === scene.view.selected && need === stops[0]?.need) ?? stops[0];
  const group = first === 'requests' && nearest(scene, requests.length > 0 || stop ? requests : stale);
  return { ...left, ...(group ? enterBar(scene, group) : stop ? arrive(scene, stop) : end(scene)) };
}

/** The one that the bar offers, or else the next after that. */
function nearest(scene: Scene, groups: RequestGroup[]): RequestGroup | undefined {
  const offered = barGroup(scene);
  return groups.find((group) => group === offered) ?? groups[0];
}

function arrive(scene: Scene, stop: Stop): Change {
  const { round, keptUnread } = scene.view;
  return {
    ...select(scene, stop.session),
    reading: FOLLOWING,
    inSight: null,
    pane: 'transcript',
    focus: PANE,
    beforeBar: null,
    round: { ...round, at: { ...stop, isSeen: false } },
    // It counts as read once the person goes on, and not if they leave it for later.
    keptUnread: [...new Set([...keptUnread, stop.session])],
  };
}

function end(scene: Scene): Change {
  const { round, focus } = scene.view;
  const back = focus.type === 'approval' ? leaveBar(scene, focus.from) : {};
  return {
    ...back,
    ...(round.at && { focus: PANE, pane: 'list' }),
    round: NO_ROUND,
    ...notify('done', describeEnd(scene)),
  };
}

function describeEnd(scene: Scene): string {
  const waiting = aheadOf(scene).requests.length;
  if (waiting > 0) return `${plural(waiting, 'request')} came in: ${keyOf(scene, 'inbox.focus')} goes there.`;
  const left = countLeft(scene);
  const away = machinesIn(scene, 'away').map(whoIsAway);
  const caveat = away.length > 0 ? `, as far as is known: ${away.join(', ')} cannot be reached` : '';
  return `Nothing needs you${left > 0 ? ` but the ${left} left for later` : ''}${caveat}.`;
}

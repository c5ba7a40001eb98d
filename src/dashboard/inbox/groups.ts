/** The inbox as the bar goes through it: identical requests of several sessions are one entry. */

import { groupRequests, likenessOf, type RequestGroup } from '../../model/identical-requests.ts';
import type { Request } from '../../model/request.ts';
import type { Change } from '../core/change.ts';
import { expectLateKey } from '../core/guard.ts';
import { actionNamed } from '../core/lookup.ts';
import { oncePer } from '../core/memo.ts';
import { perScene, recordOf, type Scene } from '../core/scene.ts';
import type { Focus, FocusOn, View } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { isStale } from '../machines/machines.ts';
import { barRequest, focusedRequest, openRequests, requestKey } from './inbox.ts';

declare module '../core/view.ts' {
  interface View {
    /** Requests that the person has chosen to answer singly, by `requestKey`. */
    apart: readonly string[];
    /** Where the person was before the bar took the pane along. */
    beforeBar: Place | null;
  }
}

type Place = Pick<View, 'selected' | 'pane' | 'reading' | 'message'>;

const likenessesIn = oncePer((_: object) => new WeakMap<Request, string | null>());

/** Kept for as long as the session stays the same, since a tool's input can be long. */
function likenessIn(scene: Scene, request: Request): string | null {
  const session = recordOf(scene, request.session)?.session;
  if (!session) return null;
  const known = likenessesIn(session);
  if (!known.has(request)) known.set(request, likenessOf(request, session));
  return known.get(request) ?? null;
}

function grouped(scene: Scene, requests: readonly Request[]): RequestGroup[] {
  return groupRequests(requests, (request) =>
    scene.view.apart.includes(requestKey(request)) ? null : likenessIn(scene, request),
  );
}

/** Those that were in the group when it got the focus, and still wait. One that came since is not among them. */
export const focusedGroup = perScene((scene): RequestGroup | undefined => {
  const { focus } = scene.view;
  const request = focusedRequest(scene);
  if (!request || focus.type !== 'approval') return undefined;
  const isWith = (other: Request) =>
    focus.others.includes(requestKey(other)) && likenessIn(scene, other) === likenessIn(scene, request);
  return [request, ...openRequests(scene).filter(isWith)];
});

export const inboxGroups = perScene((scene): RequestGroup[] => {
  const inbox = openRequests(scene);
  const focused = focusedGroup(scene);
  if (!focused) return grouped(scene, inbox);
  const rest = inbox.filter((request) => !focused.includes(request));
  const place = (group: RequestGroup) => Math.min(...group.map((request) => inbox.indexOf(request)));
  return [focused, ...grouped(scene, rest)].sort((a, b) => place(a) - place(b));
});

export const barGroup = perScene((scene): RequestGroup | undefined => {
  const request = barRequest(scene);
  return request && inboxGroups(scene).find((group) => group.includes(request));
});

/** The waiting requests that are identical to the focused one, and are not shown with it. */
export function identicalElsewhere(scene: Scene): Request[] {
  const group = focusedGroup(scene);
  if (!group) return [];
  const rest = openRequests(scene).filter((request) => !group.includes(request));
  const [whole = []] = groupRequests([...group, ...rest], (request) => likenessIn(scene, request));
  return whole.filter((request) => !group.includes(request));
}

export function focusOn([request, ...others]: RequestGroup, from: Focus): Focus {
  return {
    type: 'approval',
    request: requestKey(request),
    others: others.map(requestKey),
    scroll: null,
    writing: null,
    isConfirming: false,
    from,
  };
}

/** These requests are done with: on to the next, or back to where the person came from. */
export function focusAfter(scene: Scene, { request, from }: FocusOn<'approval'>, done = [request]): Change {
  const inbox = openRequests(scene).filter((open) => !isStale(scene, open.session));
  const index = inbox.findIndex((other) => requestKey(other) === request);
  const rest = grouped(
    scene,
    inbox.filter((other) => !done.includes(requestKey(other))),
  );
  const next = rest.find(([first]) => inbox.indexOf(first) > index) ?? rest[0];
  if (next) return { focus: focusOn(next, from) };
  const answers = (['approval.approve', 'approval.deny', 'approval.always'] as const).flatMap(
    (id) => actionNamed(scene, id)?.keys ?? [],
  );
  return { ...leaveBar(scene, from), guard: expectLateKey(scene.view.guard, scene.now, answers) };
}

export function enterBar({ view }: Scene, group: RequestGroup): Change {
  const { focus, selected, pane, reading, message } = view;
  if (focus.type === 'approval') return { focus: focusOn(group, focus.from) };
  return { focus: focusOn(group, focus), beforeBar: { selected, pane, reading, message } };
}

export function leaveBar(scene: Scene, from: Focus): Change {
  const { beforeBar, selected } = scene.view;
  const goesBack = beforeBar && beforeBar.selected !== selected && recordOf(scene, beforeBar.selected);
  return { focus: from, beforeBar: null, ...(goesBack && beforeBar) };
}

/** While the bar has the focus, the pane shows the session that asks. */
export function showAsker(scene: Scene): Change {
  const group = focusedGroup(scene);
  if (!group || group.some(({ session }) => session === scene.view.selected)) return {};
  return select(scene, group[0].session);
}

/** How many other requests would end if the focused ones were denied. */
export function takenByDenial(scene: Scene): number {
  const group: Request[] = focusedGroup(scene) ?? [];
  const sessions = group
    .filter(
      ({ blocking, session }) => blocking && recordOf(scene, session)?.session.capabilities.denialTakesOthers,
    )
    .map(({ session }) => session);
  return openRequests(scene).filter(
    (other) => other.blocking && sessions.includes(other.session) && !group.includes(other),
  ).length;
}

import type { Item } from '../../model/item.ts';
import { inboxOf } from '../../model/overview.ts';
import type { Request } from '../../model/request.ts';
import { actionNamed } from '../actions/lookup.ts';
import type { Change } from '../change.ts';
import { expectLateKey } from '../input/guard.ts';
import { keepLast } from '../keep-last.ts';
import { isStale } from '../machines/machines.ts';
import { perScene, recordOf, type Scene } from '../scene.ts';
import type { Focus, FocusOn } from '../view.ts';

/** Names a request together with its content. */
export function requestKey({ id, digest }: Request): string {
  return `${id} ${digest}`;
}

const keptInbox = keepLast(inboxOf);

/** Those that cannot be decided now go last. */
export const openRequests = perScene((scene): Request[] => {
  const { source, view } = scene;
  const rank = ({ session }: Request) => Number(isStale(scene, session));
  const inbox = source.overview ? keptInbox(source.overview) : [];
  return inbox
    .filter((request) => !view.decided.includes(requestKey(request)))
    .sort((a, b) => rank(a) - rank(b));
});

export function focusedRequest(scene: Scene): Request | undefined {
  const { focus } = scene.view;
  if (focus.type !== 'approval') return undefined;
  return openRequests(scene).find((request) => requestKey(request) === focus.request);
}

export function isAtPlan(scene: Scene): boolean {
  return focusedRequest(scene)?.kind === 'plan';
}

/** The one permission that no agent waits for: it is asked before the agent starts. */
export function asksForTrust({ kind, blocking }: Request): boolean {
  return kind === 'permission' && !blocking;
}

/** How many other requests would end if the focused one were denied. */
export function takenByDenial(scene: Scene): number {
  const request = focusedRequest(scene);
  if (!request?.blocking || !recordOf(scene, request.session)?.session.capabilities.denialTakesOthers)
    return 0;
  return (
    openRequests(scene).filter(({ session, blocking }) => blocking && session === request.session).length - 1
  );
}

/** Before the bar has the focus, it shows the oldest request, unless the session in the pane has one of its own. */
export function barRequest(scene: Scene): Request | undefined {
  const inbox = openRequests(scene);
  const live = inbox.filter(({ session }) => !isStale(scene, session));
  const offered = live.length > 0 ? live : inbox;
  return (
    focusedRequest(scene) ?? offered.find(({ session }) => session === scene.view.selected) ?? offered[0]
  );
}

/** Names an edit's file from the session's directory, since a row has no room for more. Not yet cleaned. */
export function shortSummary(request: Request, cwd: string): string {
  const { kind, summary } = request;
  if (asksForTrust(request)) return 'asks: Trust this directory?';
  return kind === 'edit' ? summary.replace(` ${cwd}/`, ' ') : summary;
}

/** Agents report an item as running from before they ask. */
export function awaitsDecision(item: Item, requests: readonly Request[]): boolean {
  return item.status === 'running' && requests.some((request) => request.item === item.id);
}

export function focusOn(request: Request, from: Focus): Focus {
  return { type: 'approval', request: requestKey(request), scroll: null, writing: null, from };
}

/** The focused request is done with: on to the next, or back to where the person came from. */
export function focusAfter(scene: Scene, { request, from }: FocusOn<'approval'>): Change {
  const inbox = openRequests(scene).filter((open) => !isStale(scene, open.session));
  const index = inbox.findIndex((other) => requestKey(other) === request);
  const next = inbox[index + 1] ?? (index > 0 ? inbox[0] : undefined);
  if (next) return { focus: focusOn(next, from) };
  const answers = ['approval.approve', 'approval.deny'].flatMap((id) => actionNamed(scene, id)?.keys ?? []);
  return { focus: from, guard: expectLateKey(scene.view.guard, scene.now, answers) };
}

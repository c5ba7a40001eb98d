import type { Item } from '../../model/item.ts';
import { inboxOf } from '../../model/overview.ts';
import type { Request } from '../../model/request.ts';
import { mainKey } from '../core/key-label.ts';
import { actionFor, actionNamed } from '../core/lookup.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, type Scene } from '../core/scene.ts';
import type { Focus } from '../core/view.ts';
import { isStale } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface PageStates {
    approval: {
      /** From `requestKey`, so that a request whose content changed is another request. */
      request: string;
      /** The identical requests that are shown and answered with it. */
      others: readonly string[];
      /** The first line shown once the request is expanded, and null before. */
      scroll: number | null;
      writing: 'reason' | 'answer' | 'command' | null;
      /** The person has said yes to a dangerous command, and has yet to confirm that. */
      isConfirming: boolean;
      from: Focus;
    };
  }
  interface View {
    /** Requests whose decision is on its way, by `requestKey`. They are out of the inbox unless it fails. */
    decided: readonly string[];
  }
}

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

/** The key that leads to the approval bar from where the focus is. Empty if none does. */
export function inboxKey(scene: Scene): string {
  const ways = (['inbox.focus', 'composer.inbox'] as const).flatMap((id) => actionNamed(scene, id) ?? []);
  const way = ways.find((action) => actionFor(scene, action.keys[0] ?? '') === action);
  return way ? mainKey(way) : '';
}

/** What a session needs of the person. It is finer than the session's `state`, which programs rely on. */
import { waitsForPerson } from './message.ts';
import type { SessionRecord } from './overview.ts';

/** The most pressing first. */
export const NEEDS = ['request', 'question', 'failure', 'result', 'landing'] as const;
export type Need = (typeof NEEDS)[number];

export function needOf({ session, requests, outbox }: SessionRecord): Need | null {
  if (requests.length > 0) return 'request';
  const { state, archived, lastTurn, unread, worktree, work } = session;
  if (archived || state === 'working' || state === 'starting') return null;
  if (state === 'needs-you' || (state === 'idle' && lastTurn?.endsInQuestion)) return 'question';
  if (state === 'failed' || (state !== 'stopped' && outbox.some(waitsForPerson))) return 'failure';
  if (unread) return 'result';
  return worktree && work?.files.length ? 'landing' : null;
}

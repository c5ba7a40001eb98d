/** Why a key does not apply to a session. Each gives null where it does. */

import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { whyNotDriven } from '../../model/elsewhere.ts';
import { isPursued } from '../../model/goal.ts';
import type { SessionRecord } from '../../model/overview.ts';

export const NOTHING_RUNS = 'Nothing is running to interrupt.';
export const NOTHING_TO_RESUME = 'It is not stopped, and nothing is held.';

export function isRunning(record: SessionRecord): boolean {
  const { goal } = record.session;
  return isAgentAtWork(record) || Boolean(goal && isPursued(goal));
}

export function isAgentAtWork(record: SessionRecord): boolean {
  return (
    record.session.state === 'starting' ||
    busyWith(record, ...AGENT_WORK, 'blocking-request', 'review') !== undefined
  );
}

export function hasHeld({ outbox }: SessionRecord): boolean {
  return outbox.some(({ delivery }) => delivery === 'held');
}

/** The session itself, as against its goal. */
export function isResumable(record: SessionRecord): boolean {
  const { state } = record.session;
  return state === 'stopped' || state === 'failed' || hasHeld(record);
}

export function whyNotCompact({ session }: SessionRecord): string | null {
  if (!session.capabilities.compact) return 'This agent cannot be asked to compact.';
  if (session.turn?.purpose === 'compact') return 'It is compacting already.';
  return session.compactQueued ? 'It compacts when it is next idle.' : whyNotDriven(session);
}

export function whyNotStop({ session }: SessionRecord): string | null {
  return session.state === 'stopped' ? 'It is stopped already.' : null;
}

export function whyNotDiscard({ session: { worktree } }: SessionRecord): string | null {
  return worktree && !worktree.removed ? null : 'It has no worktree to discard.';
}

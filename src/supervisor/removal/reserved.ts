import type { Session } from '../../model/session.ts';
import type { Store } from '../../store/store.ts';
import { allDiscarded } from './records.ts';

/** The paths at which a worktree may come back: those of sessions that have landed, and of discarded work. */
export function reservedPaths(store: Store, sessions: Session[]): string[] {
  const removed = sessions.flatMap(({ worktree }) => (worktree?.removed ? worktree : []));
  return [...removed, ...allDiscarded(store)].map(({ path }) => path);
}

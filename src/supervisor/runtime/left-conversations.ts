/** The conversations that rewinds have left behind. They stay with the agent, and are not offered for import. */
import { z } from 'zod';
import type { Session } from '../../model/session.ts';
import type { Store } from '../../store/store.ts';

const REMEMBERED = 2000;

/** Of these sessions, and of those that were removed. */
export function leftConversations(store: Store, sessions: Session[]): string[] {
  const ofRemoved = store.marks.get('left-conversations', z.array(z.string())) ?? [];
  return [...ofRemoved, ...sessions.flatMap((session) => session.leftConversations ?? [])];
}

export function rememberLeftConversations(store: Store, removed: Session): void {
  if (removed.leftConversations?.length)
    store.marks.set('left-conversations', leftConversations(store, [removed]).slice(-REMEMBERED));
}

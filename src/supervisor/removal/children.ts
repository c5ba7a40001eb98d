/** What a removal must know of a parent and its children. */
import type { Session } from '../../model/session.ts';
import type { LiveSession } from '../runtime/live-session.ts';

/** The commits of a child's that hold nothing but what its parent has, or had. */
export function sharedWithParent({ id, parent, work }: Session, sessions: Session[]): string[] {
  if (parent === undefined) return [];
  const brought = sessions.find((each) => each.id === parent)?.children?.brought ?? [];
  const commits = [work?.startCommit, brought.find(({ child }) => child === id)?.commit];
  return commits.flatMap((commit) => commit ?? []);
}

export function childrenOf({ record: { session }, services }: LiveSession): LiveSession[] {
  const own = session.children ? services.sessions().filter(({ parent }) => parent === session.id) : [];
  return own.flatMap(({ id }) => services.live(id) ?? []);
}

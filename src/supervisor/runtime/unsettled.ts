import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';

/** Who is told of a change that is left half done: the session of that worktree, or else the repository's latest. */
export function sessionToTell(
  sessions: Session[],
  { repository, root }: { repository: string; root: string },
): Session | undefined {
  const inSight = sessions.filter((session) => !session.archived && repoOf(session) === repository);
  return (
    inSight.find(({ worktree }) => worktree?.path === root) ??
    inSight.toSorted((a, b) => b.stateSince - a.stateSince)[0]
  );
}

import { diffOfRange } from '../../git/diff.ts';
import { Checkout } from '../../git/git.ts';
import { Problem } from '../../model/problem.ts';
import type { Diff, DiffFile } from '../../model/work.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { removableOf } from './take-away.ts';

/** The work that a session had when its worktree went. Null if that is not removed. */
export async function landedDiff(live: LiveSession, withLines: boolean): Promise<Diff | null> {
  const { session } = live.record;
  const { worktree, landed, name } = session;
  if (!worktree?.removed) return null;
  const { base, head } = worktree.removed;
  const source = new Checkout(removableOf(session, worktree).source, live.environment());
  const against = `${landed?.target ?? worktree.target ?? 'its target'} before it landed`;
  const asDiff = (files: DiffFile[]) => ({ against, isShared: false, files });
  // In time, git collects the commits that were squashed.
  for (const [before, after] of [
    [base, head],
    [`${landed?.commit}^`, landed?.commit],
  ]) {
    if (before && after && (await source.commitOf(before)) && (await source.commitOf(after)))
      return asDiff(await diffOfRange(source, [before, after, '--'], withLines));
  }
  throw new Problem(
    'not-found',
    `The worktree of ${name} is removed, and ${source.path} no longer has its commits. \`reeve diff ${name} --turn N\` shows a turn.`,
  );
}

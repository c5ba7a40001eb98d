/**
 * A child's worktree is set up at the commit from which its parent began, and gets the parent's present work only
 * afterwards. The set-up command has the person's rights, and an agent must not be able to run its own code by it.
 */
import { copyWork, resetChild } from '../../git/child-work.ts';
import { repositoryAt } from '../../git/repository.ts';
import { Problem } from '../../model/problem.ts';
import type { Job } from '../runtime/job.ts';

/** For any other session, it only runs `prepare`. */
export async function withParentsWork(job: Job, prepare: () => Promise<void>): Promise<void> {
  const { live } = job;
  const { parent: id, worktree, lastTurn } = live.record.session;
  if (id === undefined || !worktree || lastTurn) return prepare();
  const { runGit } = live.services;
  const parent = live.services.live(id);
  const theirs = parent?.record.session.work;
  const own = live.checkout().at(worktree.path);
  const found = await runGit(repositoryAt, own);
  const gone = new Problem('not-found', "Its parent's work is gone, or is no longer in its repository.");
  if (!parent || !theirs?.startCommit || !found) throw gone;
  // An earlier attempt may have got as far as the parent's work.
  await runGit(resetChild, own, theirs.startCommit);
  await prepare();
  job.signal.throwIfAborted();
  if (parent.origin().repo === null) throw gone;
  const startCommit = await runGit(copyWork, own.at(theirs.root), own, worktree.branch);
  job.apply((step) =>
    step.update({
      // Its work goes to its parent, and to no branch.
      worktree: { ...(step.session.worktree ?? worktree), target: null },
      work: { ...found, startCommit, edited: [], files: [], added: 0, removed: 0 },
    }),
  );
}

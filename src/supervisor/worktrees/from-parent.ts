/**
 * A child's worktree is set up at the commit from which its parent began, and gets the parent's present work only
 * afterwards. The set-up command has the person's rights, and an agent must not be able to run its own code by it.
 */
import { copyWork } from '../../git/child-work.ts';
import { repositoryAt } from '../../git/repository.ts';
import { Problem } from '../../model/problem.ts';
import type { Job } from '../runtime/job.ts';

export async function takeParentsWork(job: Job): Promise<void> {
  const { live } = job;
  const { parent, worktree, lastTurn } = live.record.session;
  if (parent === undefined || !worktree || lastTurn) return;
  const theirs = live.services.live(parent)?.record.session.work;
  const own = live.checkout().at(worktree.path);
  const found = await repositoryAt(own);
  if (!theirs || !found) throw new Problem('not-found', "Its parent's work is gone.");
  const startCommit = await copyWork(own.at(theirs.root), own, worktree.branch);
  job.apply((step) =>
    step.update({
      // Its work goes to its parent, and to no branch.
      worktree: { ...(step.session.worktree ?? worktree), target: null },
      work: { ...found, startCommit, edited: [], files: [], added: 0, removed: 0 },
    }),
  );
}

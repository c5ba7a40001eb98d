/** All that a landing does with git. Each step is safe to repeat. */

import { existsSync } from 'node:fs';
import { type Opened, openPullRequest } from '../../forge/open-pull-request.ts';
import { Checkout, PATIENT } from '../../git/git.ts';
import { withCheckoutHooks } from '../../git/hooks.ts';
import { isIndexInUse } from '../../git/locks.ts';
import { type BuiltMerge, bringIn, buildMerge, obstacleIn, tipOf } from '../../git/merge.ts';
import { moveTarget } from '../../git/move-target.ts';
import { checkoutOf } from '../../git/repository.ts';
import { whyBusy } from '../../model/busy.ts';
import type { Landing } from '../../model/landing.ts';
import { ACTIVITY_LENGTH } from '../../model/last-words.ts';
import { Problem } from '../../model/problem.ts';
import { sleep, systemClock } from '../../system/clock.ts';
import type { Job } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { aloneInRepository } from '../work/changes.ts';
import { commitFound, whyAstray } from '../work/commit-and-merge.ts';
import { proposeMessage } from '../work/proposed-message.ts';
import { type Survey, survey } from '../work/survey.ts';
import type { BegunMerge } from './brief.ts';
import { workplaceOf, worktreeOf } from './plan.ts';

const LOOK_MS = 250;
const LOOKS_UNSAID = 4;

export interface CommittedWork {
  commit: string;
  branch: string;
  /** Describes all of it. */
  message: string;
}

type Candidate =
  Exclude<BuiltMerge, { outcome: 'built' }> | { outcome: 'built'; from: string; commit: string };

function repositoryFor(live: LiveSession): Checkout {
  return new Checkout(worktreeOf(live.record.session).source, live.environment());
}

/** After all else that changes the repository, and never under the hands of an agent. */
function inWorktree<T>({ live, signal }: Job, act: (found: Survey) => Promise<T>): Promise<T> {
  return aloneInRepository(
    live,
    async () => {
      const { journal, sessions, runGit } = live.services;
      const { path } = worktreeOf(live.record.session);
      await journal.recover(repositoryFor(live));
      const found = await runGit(survey, workplaceOf(live));
      signal.throwIfAborted();
      // A fork or a successor works in the same worktree.
      const busy = sessions().flatMap((other) => (other.worktree?.path === path && whyBusy(other)) || []);
      if (busy[0]) throw new Problem('conflict', busy[0]);
      return act(found);
    },
    { recounts: false },
  );
}

/** With the person's hooks. Files in which a conflict is still marked are never committed. */
export function commitWork(job: Job, landing: Landing): Promise<CommittedWork | { marked: string[] }> {
  const { live } = job;
  const { target, wishes, handBacks } = landing;
  return inWorktree(job, async (found) => {
    const { root, head, marked, needsCommit } = found;
    if (marked.length > 0) return { marked };
    const worktree = worktreeOf(live.record.session);
    const branch = found.branch ?? worktree.branch;
    if (branch === target)
      throw new Problem('usage', `The session is on ${target} itself. Name another branch.`);
    const tip = await tipOf(root, target);
    const astray = await whyAstray(found, worktree, tip);
    if (astray) throw new Problem('conflict', astray);
    // A merge that was handed back holds the target's changes too, which are not the session's to describe.
    const isMerging = needsCommit && (await root.commitOf('MERGE_HEAD')) !== null;
    const described = isMerging ? `${head}^{tree}` : found.tree;
    const message = wishes.message ?? (await proposeMessage(live, root, tip, described));
    if (!needsCommit) return { commit: head ?? tip, branch, message };
    const mending = handBacks > 0 ? `Pass the checks of ${target}` : message;
    const subject = isMerging ? `Merge branch '${target}' into ${branch}` : mending;
    return {
      commit: await live.services.runGit(commitFound, live.services.journal, found, subject),
      branch,
      message,
    };
  });
}

/** The commit that the target would move to, or that would be pushed. It is on no branch. */
export async function buildCandidate(
  live: LiveSession,
  { target, wishes: { squash, pullRequest } }: Landing,
  work: CommittedWork,
): Promise<Candidate> {
  const repository = repositoryFor(live);
  const { runGit } = live.services;
  const tip = await runGit(tipOf, repository, target);
  // The target here may have commits that the person has not published, so a pull request takes in none.
  const from = pullRequest ? await repository.read('merge-base', tip, work.commit) : tip;
  const message = squash ? work.message : `Merge branch '${work.branch}' into ${target}\n\n${work.message}`;
  const keepsFirstParents = !pullRequest;
  const built = await runGit(buildMerge, repository, {
    tip: from,
    work: work.commit,
    squash,
    message,
    keepsFirstParents,
  });
  if (built.outcome !== 'built') return built;
  // Said now, rather than after the checks.
  const obstacle = !pullRequest && (await runGit(obstacleIn, repository, target, from, built.tree));
  if (obstacle) throw new Problem('conflict', obstacle);
  return { outcome: 'built', from, commit: built.commit };
}

/** Waits here, where the landing can still be called off, rather than give up what has passed its checks. */
export async function awaitPersonsGit({ live, signal }: Job, target: string): Promise<void> {
  const checkout = await live.services.runGit(checkoutOf, repositoryFor(live), target);
  if (!checkout) return;
  const deadline = systemClock.now() + PATIENT.timeout;
  for (let looks = 1; systemClock.now() < deadline && (await isIndexInUse(checkout)); looks += 1) {
    if (looks === LOOKS_UNSAID) {
      const activity = `Waiting for another git in ${checkout.path} to end`;
      live.applyInTurn((step) => {
        step.notice('info', `${activity}.`);
        step.update({ activity: activity.slice(0, ACTIVITY_LENGTH) });
      });
    }
    await sleep(systemClock, LOOK_MS);
    signal.throwIfAborted();
  }
}

export function putOnTarget(live: LiveSession, target: string, { from, to }: { from: string; to: string }) {
  return aloneInRepository(
    live,
    () => live.services.runGit(moveTarget, live.services.journal, repositoryFor(live), target, from, to),
    // Counting takes long in a large worktree, and is in vain for one that goes.
    { recounts: live.record.session.landing?.wishes.keep === true },
  );
}

export async function pushAsPullRequest(
  live: LiveSession,
  { target, wishes }: Landing,
  commit: string,
): Promise<Opened> {
  const { session } = live.record;
  const worktree = worktreeOf(session);
  const repository = repositoryFor(live);
  const isThere = existsSync(worktree.path);
  const root = isThere ? await withCheckoutHooks(repository.at(worktree.path), worktree.source) : repository;
  const branch = (isThere && (await root.branch())) || worktree.branch;
  const message =
    wishes.message ?? (await proposeMessage(live, root, await tipOf(root, target), `${commit}^{tree}`));
  return openPullRequest(root, { branch, target, commit, message, pushedBefore: session.lastPushed });
}

/** Gives the worktree what the work was tried with, so that the agent can see it fail. Null if it has that already. */
export function bringTargetIn(job: Job, { target, wishes }: Landing): Promise<BegunMerge | null> {
  return inWorktree(job, async ({ root, head, marked, needsCommit }) => {
    // Of a worktree that is gone, the survey is of the person's own checkout.
    await workplaceOf(job.live).range();
    if (marked.length > 0) return { conflicts: marked };
    if (wishes.pullRequest || !head || (await root.isAncestor(await tipOf(root, target), head))) return null;
    if (needsCommit)
      throw new Problem('conflict', `${root.path} has changed during the landing. Land it again.`);
    return { conflicts: await job.live.services.runGit(bringIn, job.live.services.journal, root, target) };
  });
}

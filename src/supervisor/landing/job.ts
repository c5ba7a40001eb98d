/**
 * Carries a landing out. A new supervisor starts it over: all before `moving` only builds aside, and from there on
 * the record names the one commit that may land.
 */
import { isPastCancelling, type Landing, type LandResult, MOST_HAND_BACKS } from '../../model/landing.ts';
import { describeConflict, describeFailedCheck } from '../../model/landing-wording.ts';
import { describeError } from '../../model/problem.ts';
import { repoOf } from '../../model/repository.ts';
import { wasMendedForReview } from '../../model/review-rounds.ts';
import { describeLeftover } from '../../model/work.ts';
import type { Queues } from '../../system/queues.ts';
import { whyUnverifiedNow } from '../goals/freshness.ts';
import { releaseWorktree } from '../removal/release.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { Reducer, Step } from '../step/step.ts';
import { recount } from '../work/changes.ts';
import { briefFor } from './brief.ts';
import {
  awaitPersonsGit,
  bringTargetIn,
  buildCandidate,
  commitWork,
  pushAsPullRequest,
  putOnTarget,
} from './git-steps.ts';
import {
  endLanding,
  finishLanding,
  handBack,
  markLanded,
  unverified,
  updateLanding,
} from './policy/reducers.ts';
import { checksFor } from './trial/checks.ts';
import { tryCommit } from './trial/try-commit.ts';
import { TurnTaking } from './turn-taking.ts';

/** It keeps its turn while the target moves under it, so only this keeps it from holding up the others for ever. */
const MOST_BUILDS = 20;

type Tested = NonNullable<Landing['tested']>;

/** One for each supervisor. */
const turns = new WeakMap<Queues, TurnTaking>();

export const landingJob = defineJob('landing', ({ session: { landing } }) => {
  if (!landing || ['waiting', 'handed-back', 'ended'].includes(landing.phase)) return false;
  return { key: landing.id, start: carryOut, failed };
});

async function carryOut(job: Job): Promise<void> {
  const { record, services } = job.live;
  const { landing } = record.session;
  if (!landing) return;
  if (landing.phase !== 'tidying') {
    const taking = turns.get(services.queues) ?? new TurnTaking();
    turns.set(services.queues, taking);
    const rank = isPastCancelling(landing) ? Number.NEGATIVE_INFINITY : landing.queuedAt;
    if (landing.phase !== 'moving') job.apply((step) => updateLanding(step, { phase: 'queued' }));
    await taking.take(`${repoOf(record.session)}\0${landing.target}`, rank, job.signal, () =>
      land(job, landing),
    );
  }
  if (!job.signal.aborted && job.live.record.session.landing?.phase === 'tidying') await tidyUp(job);
}

/** A session whose worktree has to stay stays in sight too. */
async function tidyUp(job: Job): Promise<void> {
  const leftover = await releaseWorktree(job.live);
  const note = leftover?.keptBecause ? describeLeftover(leftover) : undefined;
  if (note) await recount(job.live);
  job.apply((step) => finishLanding(step, { archives: !note, note }));
}

function failed(step: Step, error: unknown): void {
  // A shutdown ends what the job runs, which says nothing of the work. The next supervisor takes it up.
  if (step.around.phase === 'ending') return;
  const cause = describeError(error);
  if (step.session.landing?.phase === 'tidying')
    finishLanding(step, { archives: false, note: `Its worktree is kept: ${cause}` });
  else endLanding(step, { outcome: 'refused', commit: null, reason: `Not landed: ${cause}` });
}

/** Unlike `job.apply`, this is on disk when it returns, and throws if the job may not go on. */
function advance({ live, signal }: Job, reducer: Reducer): void {
  live.apply((step) => {
    signal.throwIfAborted();
    if (step.around.phase === 'ending') throw new Error('The supervisor is ending.');
    reducer(step);
  });
}

async function land(job: Job, landing: Landing): Promise<void> {
  const { live } = job;
  const { wishes, target, tested } = landing;
  const end = (result: LandResult) => advance(job, (step) => endLanding(step, result));
  if (landing.phase === 'moving' && tested && (await deliver(job, landing, tested))) return;

  // A hand-back changes the files itself, and the goal's checks are among those that run here.
  const wasMended = landing.handBacks > 0 || wasMendedForReview(live.record.session);
  const doubt = !wishes.unverified && !wasMended && (await whyUnverifiedNow(live));
  if (doubt) return end(unverified(doubt));
  advance(job, (step) => updateLanding(step, { phase: 'building', tested: undefined }));
  const work = await commitWork(job, landing);
  if ('marked' in work) return stop(job, landing, conflictIn(target, work.marked));

  for (let builds = 1; builds <= MOST_BUILDS; builds += 1) {
    const checks = checksFor(live, wishes.checks);
    const built = await buildCandidate(live, landing, work);
    if (built.outcome === 'conflict') return stop(job, landing, conflictIn(target, built.conflicts));
    if (built.outcome === 'nothing-to-merge')
      return end({
        outcome: 'nothing-to-land',
        commit: null,
        reason: `${target} has all of its work already.`,
      });

    const { from, commit: to } = built;
    if (checks.length > 0) {
      const showCheck = (check?: string) =>
        job.apply((step) => updateLanding(step, { phase: 'checking', check }));
      showCheck();
      const failedCheck = await live.services.runGit(tryCommit, job, {
        commit: to,
        target,
        checks,
        onCheck: showCheck,
      });
      if (failedCheck) {
        const reason = describeFailedCheck(target, failedCheck);
        return stop(job, landing, { outcome: 'check-failed', commit: null, reason, failedCheck });
      }
    }
    if (!wishes.pullRequest) await awaitPersonsGit(job, target);
    const passed = { from, to, checks: checks.map(({ command }) => command) };
    advance(job, (step) => updateLanding(step, { phase: 'moving', tested: passed }));
    if (await deliver(job, landing, passed)) return;
    advance(job, (step) => updateLanding(step, { phase: 'building', tested: undefined }));
  }
  const reason = `Not landed: ${target} moved on during each of ${MOST_BUILDS} trials. Land again when it is quieter.`;
  end({ outcome: 'refused', commit: null, reason });
}

/** False if the target has moved meanwhile. Safe to repeat. */
async function deliver(job: Job, landing: Landing, tested: Tested): Promise<boolean> {
  const { live } = job;
  if (landing.wishes.pullRequest) {
    const { result, pullRequest } = await pushAsPullRequest(live, landing, tested.to);
    live.apply((step) => {
      step.update({ lastPushed: tested.to, ...(pullRequest && { pullRequest }) });
      endLanding(step, result);
    });
    return true;
  }
  if ((await putOnTarget(live, landing.target, tested)) === 'stale') return false;
  const landed = { commit: tested.to, target: landing.target, checks: tested.checks };
  job.apply((step) => markLanded(step, { ...landed, at: step.around.now }));
  // Should the store fail, that step waits, and the tidying must wait with it.
  await live.until(({ session }) => session.landing?.phase !== 'moving');
  return true;
}

function conflictIn(target: string, conflicts: string[]): LandResult & { reason: string } {
  return { outcome: 'conflict', commit: null, reason: describeConflict(target, conflicts), conflicts };
}

/** The work itself is at fault, so it goes to the agent or to the person. */
async function stop(job: Job, landing: Landing, result: LandResult & { reason: string }): Promise<void> {
  const { wishes, handBacks } = landing;
  if (wishes.handBack && handBacks < MOST_HAND_BACKS) {
    advance(job, (step) => updateLanding(step, { phase: 'building' }));
    const merge = await bringTargetIn(job, landing);
    return advance(job, (step) => handBack(step, result, briefFor(landing.target, result, merge)));
  }
  const givenUp = wishes.handBack
    ? ` It was handed back ${MOST_HAND_BACKS} times, so it is left to you.`
    : '';
  advance(job, (step) => endLanding(step, { ...result, reason: result.reason + givenUp }));
}

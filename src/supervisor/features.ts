/** What the features add to the runtime. */

import { heldAnswersPolicy } from './backlog/policy/held-answers.ts';
import { backlogPolicy } from './backlog/policy/index.ts';
import { childWork } from './delegation/bring-work.ts';
import { offerDelegation } from './delegation/opener.ts';
import { delegationPolicy, narrowingPolicy } from './delegation/policy.ts';
import { fallbackJob } from './fallback/job.ts';
import { goalChecks, goalFreshness, goalTime } from './goals/jobs.ts';
import { goalPolicy } from './goals/policy/index.ts';
import { pick } from './grants/jobs.ts';
import { offerDenials } from './grants/opener.ts';
import { grantPolicy } from './grants/policy/index.ts';
import { landingJob } from './landing/job.ts';
import { landingPolicy } from './landing/policy/index.ts';
import { mcpCause } from './mcp/jobs.ts';
import { takeBackJob } from './moves/jobs.ts';
import { checkNobodyDrives } from './moves/stored.ts';
import { personCommand } from './person-commands/job.ts';
import { pullRequestJob } from './pull-requests/job.ts';
import { pullRequestPolicy } from './pull-requests/policy.ts';
import { restartPolicy } from './restart/policy/index.ts';
import { reviewJob } from './review/job.ts';
import { reviewPolicy } from './review/policy/index.ts';
import { rewindJob } from './rewind/job.ts';
import { rewindPolicy } from './rewind/policy.ts';
import { runAnswer, runDeadline, runGoal, runPreparation, runReceipt } from './runs/jobs.ts';
import { runPolicy } from './runs/policy/index.ts';
import type { JobTable } from './runtime/job.ts';
import type { Features } from './runtime/runner.ts';
import { commondirWatch } from './sandbox/commondir-job.ts';
import { hiddenPlaceholders } from './sandbox/placeholders-job.ts';
import { newSettings, sessionFolders } from './sandbox/settings-jobs.ts';
import { archivePolicy } from './sessions/archive.ts';
import { checkpoint, checkpointWait } from './turns/jobs.ts';
import { turnPolicy } from './turns/policy/index.ts';
import { untoldPolicy } from './untold/policy.ts';
import { browserCapture } from './watchdogs/browser-job.ts';
import { outputLimit } from './watchdogs/output-job.ts';
import { watchdogPolicy } from './watchdogs/policy/index.ts';
import { limitReset, silence, stopConfirmation, turnLimit } from './watchdogs/time-jobs.ts';
import { changeCount, worktreeSetUp } from './work/jobs.ts';
import { workPolicy } from './work/policy/index.ts';

const JOBS: JobTable = {
  'goal-time': goalTime,
  'goal-checks': goalChecks,
  'goal-freshness': goalFreshness,
  'run-deadline': runDeadline,
  'run-preparation': runPreparation,
  'run-goal': runGoal,
  'run-answer': runAnswer,
  'run-receipt': runReceipt,
  silence,
  'turn-limit': turnLimit,
  'stop-confirmation': stopConfirmation,
  'limit-reset': limitReset,
  fallback: fallbackJob,
  'output-limit': outputLimit,
  'browser-capture': browserCapture,
  pick,
  'child-work': childWork,
  'worktree-set-up': worktreeSetUp,
  'change-count': changeCount,
  'pull-request': pullRequestJob,
  checkpoint,
  'checkpoint-wait': checkpointWait,
  'take-back': takeBackJob,
  'hidden-placeholders': hiddenPlaceholders,
  'session-folders': sessionFolders,
  'new-settings': newSettings,
  'commondir-watch': commondirWatch,
  'mcp-cause': mcpCause,
  'person-command': personCommand,
  rewind: rewindJob,
  review: reviewJob,
  landing: landingJob,
};

export const FEATURES: Features = {
  // Each sees what the earlier ones have decided: a goal whether a watchdog goes on, and a run how its goal stands.
  policies: [
    restartPolicy,
    rewindPolicy,
    narrowingPolicy,
    grantPolicy,
    heldAnswersPolicy,
    workPolicy,
    pullRequestPolicy,
    watchdogPolicy,
    goalPolicy,
    delegationPolicy,
    runPolicy,
    reviewPolicy,
    landingPolicy,
    backlogPolicy,
    archivePolicy,
    untoldPolicy,
    turnPolicy,
  ],
  jobs: Object.values(JOBS),
  openers: [checkNobodyDrives, offerDenials, offerDelegation],
};

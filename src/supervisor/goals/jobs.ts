import { deadlineOf, type Goal, isFinished } from '../../model/goal.ts';
import { describeError } from '../../model/problem.ts';
import { sleep } from '../../system/clock.ts';
import { alarm, defineJob } from '../runtime/job.ts';
import { prepareChecks, runChecks } from './checks.ts';
import { presentContent } from './freshness.ts';
import { isGoalsMove, mayChangeFiles, tellGoal } from './policy/reducers.ts';
import { runReview } from './review.ts';

const PHASES: Partial<Record<Goal['phase']['type'], { run: typeof runChecks; what: string }>> = {
  setup: { run: prepareChecks, what: 'The checks' },
  checks: { run: runChecks, what: 'The checks' },
  review: { run: runReview, what: 'The review' },
};

/** The person's own interface sends what they have queued only once it has heard that the turn is over. */
const FOR_QUEUED_TYPING_MS = 1000;

export const goalTime = defineJob('goal-time', ({ session: { goal } }) => {
  if (!goal || isFinished(goal)) return false;
  const { phase, state } = goal;
  const retryAt = phase.type === 'waiting' && state !== 'paused' ? phase.until : Infinity;
  return alarm(Math.min(deadlineOf(goal), retryAt));
});

export const goalChecks = defineJob('goal-checks', (record) => {
  const { goal, applied, link, elsewhere } = record.session;
  const phase = goal && PHASES[goal.phase.type];
  // Until the settings are confirmed, the mode may still be that of a review.
  const isModeKnown = applied?.confirmed !== false || link !== 'open';
  if (!goal || !phase || !isModeKnown || !isGoalsMove(record)) return false;
  return {
    key: `${goal.id}:${goal.turns}:${goal.phase.type}`,
    async start(job) {
      if (elsewhere) await sleep(job.live.services.clock, FOR_QUEUED_TYPING_MS);
      if (job.signal.aborted) return;
      const event = await phase.run(goal, job.live, job.signal);
      job.apply((step) => tellGoal(step, event));
    },
    failed(step, error) {
      const cause = describeError(error).replace(/\.$/, '');
      const reason = `${phase.what} could not be done: ${cause}. Resume the goal to try again.`;
      tellGoal(step, { type: 'blocked', reason });
    },
  };
});

export const goalFreshness = defineJob('goal-freshness', (record) => {
  const { goal } = record.session;
  if (!goal?.comparisonDue || mayChangeFiles(record)) return false;
  return {
    key: goal.id,
    async start(job) {
      const content = await presentContent(job.live);
      job.apply((step) => tellGoal(step, { type: 'compared', content }));
    },
    failed: (step) => tellGoal(step, { type: 'compared', content: null }),
  };
});

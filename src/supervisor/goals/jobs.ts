import { deadlineOf, type Goal, isFinished } from '../../model/goal.ts';
import { describeError } from '../../model/problem.ts';
import { Alarm } from '../../system/alarm.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { prepareChecks, runChecks } from './checks.ts';
import type { GoalEvent } from './policy/decide.ts';
import { isGoalsMove, tellGoal } from './policy/reducers.ts';
import { runReview } from './review.ts';

const JOBS: Partial<Record<Goal['phase']['type'], { run: typeof runChecks; what: string }>> = {
  setup: { run: prepareChecks, what: 'The checks' },
  checks: { run: runChecks, what: 'The checks' },
  review: { run: runReview, what: 'The review' },
};

/**
 * Does what a session's goal is waiting for: its checks, its review, its next time. It only ever looks at
 * how the goal stands, so a new supervisor picks up where the last one ended.
 */
export class GoalAttendant implements Attendant {
  private job: { key: string; abort: AbortController } | undefined;
  private readonly alarm: Alarm;
  private goalWithGrants: string | null | undefined;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {
    // Every step has the goal look at the time.
    this.alarm = new Alarm(deps.clock, () => live.applyInTurn(() => {}));
  }

  sync(): void {
    const { goal } = this.live.record.session;
    if (goal === undefined) return;
    const unfinished = goal && !isFinished(goal) ? goal : undefined;
    this.endOtherGrants(unfinished?.id ?? null);
    this.alarm.set(unfinished && nextTime(unfinished));
    this.keepJob(unfinished);
  }

  stop(): void {
    this.alarm.set(undefined);
    this.keepJob(undefined);
  }

  private endOtherGrants(id: string | null): void {
    if (id === this.goalWithGrants) return;
    const { session } = this.live.record;
    this.deps.grants.revoke(
      (grant) => grant.session === session.id && grant.goal !== undefined && grant.goal !== id,
      'its goal ended',
    );
    this.goalWithGrants = id;
  }

  private keepJob(goal: Goal | undefined): void {
    const { record } = this.live;
    const phase = goal?.phase.type;
    // Until the settings are confirmed, the mode may still be that of a review.
    const isSettled = record.session.applied?.confirmed !== false || record.session.link !== 'open';
    const job = phase && isGoalsMove(record) && isSettled ? JOBS[phase] : undefined;
    const key = goal && job ? `${goal.id}:${goal.turns}:${phase}` : undefined;
    if (key === this.job?.key) return;
    this.job?.abort.abort();
    this.job = undefined;
    if (!goal || !job || !key) return;

    const abort = new AbortController();
    this.job = { key, abort };
    const { run, what } = job;
    const giveUp = (error: unknown): GoalEvent => ({
      type: 'blocked',
      reason: `${what} could not be done: ${describeError(error).replace(/\.$/, '')}. Resume the goal to try again.`,
    });
    void run(goal, this.live, this.deps, abort.signal)
      .catch(giveUp)
      .then((event) => this.live.applyInTurn((step) => abort.signal.aborted || tellGoal(step, event)));
  }
}

function nextTime(goal: Goal): number {
  const { phase, state } = goal;
  return Math.min(deadlineOf(goal), phase.type === 'waiting' && state !== 'paused' ? phase.until : Infinity);
}

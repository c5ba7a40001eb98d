import type { GoalEvent } from '../../goals/decide.ts';
import { deadlineOf, type Goal, isFinished } from '../../model/goal.ts';
import { describeError } from '../../model/problem.ts';
import type { Cancel } from '../../system/clock.ts';
import type { Attendant, Attended, RunnerDependencies } from '../attendant.ts';
import { isGoalsMove, tellGoal } from '../reducers/goal.ts';
import { runChecks } from './checks.ts';
import { runReview } from './review.ts';

/**
 * Does what a session's goal is waiting for: its checks, its review, its next time. It only ever looks at
 * how the goal stands, so a new supervisor picks up where the last one ended.
 */
export class GoalAttendant implements Attendant {
  private job: { key: string; abort: AbortController } | undefined;
  private alarm: { at: number; cancel: Cancel } | undefined;
  private goalWithGrants: string | null | undefined;

  constructor(
    private readonly attended: Attended,
    private readonly deps: RunnerDependencies,
  ) {}

  sync(): void {
    const { goal } = this.attended.record.session;
    if (goal === undefined) return;
    const unfinished = goal && !isFinished(goal) ? goal : undefined;
    this.endOtherGrants(unfinished?.id ?? null);
    this.setAlarm(unfinished && nextTime(unfinished));
    this.keepJob(unfinished);
  }

  stop(): void {
    this.setAlarm(undefined);
    this.keepJob(undefined);
  }

  private endOtherGrants(id: string | null): void {
    if (id === this.goalWithGrants) return;
    const { session } = this.attended.record;
    this.deps.grants.revoke(
      (grant) => grant.session === session.id && grant.goal !== undefined && grant.goal !== id,
      'its goal ended',
    );
    this.goalWithGrants = id;
  }

  private setAlarm(at: number | undefined): void {
    if (at === this.alarm?.at) return;
    this.alarm?.cancel();
    this.alarm = undefined;
    if (at === undefined) return;
    const { clock } = this.deps;
    const ring = () => {
      this.alarm = undefined;
      // Every step has the goal look at the time.
      this.attended.applyInTurn(() => {});
    };
    this.alarm = { at, cancel: clock.after(Math.max(0, at - clock.now()), ring) };
  }

  private keepJob(goal: Goal | undefined): void {
    const { record } = this.attended;
    const phase = goal?.phase.type;
    // Until the settings are confirmed, the mode may still be that of a review.
    const isSettled = record.session.applied?.confirmed !== false || record.session.link !== 'open';
    const isWanted = (phase === 'checks' || phase === 'review') && isGoalsMove(record) && isSettled;
    const key = goal && isWanted ? `${goal.id}:${goal.turns}:${phase}` : undefined;
    if (key === this.job?.key) return;
    this.job?.abort.abort();
    this.job = undefined;
    if (!goal || !key) return;

    const abort = new AbortController();
    this.job = { key, abort };
    const [run, what] = phase === 'checks' ? [runChecks, 'The checks'] : [runReview, 'The review'];
    const giveUp = (error: unknown): GoalEvent => ({
      type: 'blocked',
      reason: `${what} could not be done: ${describeError(error).replace(/\.$/, '')}. Resume the goal to try again.`,
    });
    void run(goal, this.attended, this.deps, abort.signal)
      .catch(giveUp)
      .then((event) => this.attended.applyInTurn((step) => abort.signal.aborted || tellGoal(step, event)));
  }
}

function nextTime(goal: Goal): number {
  const isWaiting = goal.phase.type === 'waiting' && goal.state !== 'paused';
  return Math.min(deadlineOf(goal), isWaiting && 'until' in goal.phase ? goal.phase.until : Infinity);
}

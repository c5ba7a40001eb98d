/** How the end of a turn, and a failure, go on record. */
import type { Cut, EndedTurn, FailureCause } from '../../model/turn.ts';
import { holdQueued } from './outbox.ts';
import type { Step } from './step.ts';

export function endTurn(step: Step, status: EndedTurn['status'], cause: FailureCause | undefined): void {
  const { turn, mode } = step.session;
  if (!turn) return;
  const { phase, begun, answer, cut, waitingSince, limits, ...rest } = turn;
  step.ended = {
    ...rest,
    answer: status === 'completed' ? answer : undefined,
    status,
    cause,
    readOnly: mode?.access === 'read-only',
    endedAt: step.around.now,
  };
  step.update({ turn: null, lastTurn: step.ended });
  step.tell({ type: 'turn-over', turn: step.ended });
}

/** Nothing further goes out until the person says so. */
export function fail(step: Step, reason: string, cause?: FailureCause): void {
  const { turn, lastTurn } = step.session;
  const failure = turn?.cut ? `${unconfirmed(turn.cut)} ${reason}` : reason;
  endTurn(step, 'failed', turn?.cut ? 'watchdog' : cause);
  if (lastTurn && !step.ended) step.update({ lastTurn: { ...lastTurn, superseded: true } });
  step.update({ failure, activity: failure, compactQueued: false, unread: true });
  step.notice('error', failure);
  holdQueued(step, 'The session failed.', 'session-failed');
}

export function unconfirmed({ reason }: Cut): string {
  return `${reason} The agent did not confirm the stop, so nothing was retried.`;
}

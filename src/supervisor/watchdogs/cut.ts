/** A watchdog's interrupt, from asking for it until the agent confirms it or fails to. */
import type { Cut } from '../../model/turn.ts';
import { unconfirmed } from '../reducers/ending.ts';
import type { Step } from '../reducers/step.ts';

export const CONFIRMATION_MS = 30_000;
export const RETRY_OR_STOP = 'Retry, or stop the session.';

/** Unlike the person's interrupt it holds no messages: that follows if the session fails. */
export function cutTurn(step: Step, { by, reason, goesOn, resetsAt }: Omit<Cut, 'at' | 'overdue'>): void {
  const { turn, link } = step.session;
  if (!turn) return;
  const isFirst = turn.phase !== 'interrupting';
  const cut = {
    at: step.around.now,
    ...turn.cut,
    by,
    reason,
    resetsAt,
    goesOn: goesOn && isFirst,
  };
  step.update({ turn: { ...turn, phase: 'interrupting', cut }, activity: `Interrupting: ${reason}` });
  if (isFirst && link === 'open') step.effects.push({ type: 'interrupt' });
}

/** The turn stays, as it may still be running. */
export function confirmationOverdue(step: Step): void {
  const { turn, link } = step.session;
  if (!turn?.cut || link === 'stopped') return;
  const failure = `${unconfirmed(turn.cut)} Its work may go on: stop the session.`;
  const cut = { ...turn.cut, goesOn: false, overdue: true };
  step.update({ turn: { ...turn, cut }, failure, activity: failure, unread: true });
  step.notice('error', failure);
}

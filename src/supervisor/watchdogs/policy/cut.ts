/** A watchdog's interrupt, which stays on the turn until the agent confirms it. */
import type { Cut } from '../../../model/turn.ts';
import type { Step } from '../../step/step.ts';
import { isGuarded, isSteered } from './reach.ts';

export const CONFIRMATION_MS = 30_000;
export const RETRY_OR_STOP = 'Retry, or stop the session.';

/** Unlike the person's interrupt it holds no messages: that follows if the session fails. */
export function cutTurn(step: Step, { by, reason, goesOn, resetsAt }: Omit<Cut, 'at' | 'overdue'>): void {
  const { turn, link, elsewhere } = step.session;
  // A spent budget has ended the goal in this very step.
  const guarded = { elsewhere, goal: step.before.session.goal };
  if (!turn || !isGuarded(guarded)) return;
  const isFirst = turn.phase !== 'interrupting';
  const cut = {
    at: step.around.now,
    ...turn.cut,
    by,
    reason,
    resetsAt,
    goesOn: goesOn && isFirst && isSteered(guarded),
  };
  step.update({ turn: { ...turn, phase: 'interrupting', cut }, activity: `Interrupting: ${reason}` });
  if (isFirst && link === 'open') step.effects.push({ type: 'interrupt' });
}

/** What follows when a turn that a watchdog cut has ended. */
import type { TurnOutcome } from '../../../agents/contract.ts';
import type { Cut, Turn } from '../../../model/turn.ts';
import { goOnFrom, hasUncertainMessage } from '../../step/go-on.ts';
import type { Step } from '../../step/step.ts';
import { endTurn, fail } from '../../step/turn-end.ts';
import { awaitCapture } from './browser.ts';
import { RETRY_OR_STOP } from './cut.ts';
import { askAgain } from './runaway.ts';
import { limitReached } from './usage-limit.ts';

/** Returns false if the turn is to end like any other after all. */
export function endCutTurn(step: Step, turn: Turn, cut: Cut, outcome: TurnOutcome): boolean {
  if (cut.by === 'budget') {
    // The goal says why it ended, and nothing has failed.
    step.update({ failure: null });
    return false;
  }
  const { link } = step.session;
  const isClosing = link === 'stopped' || link === 'closed';
  const isLimit = outcome.status === 'failed' && outcome.cause === 'usage-limit';
  const isTriedAgain = cut.by === 'silence' && cut.goesOn && link !== 'stopped' && !turn.cutByShutdown;
  if (isTriedAgain && outcome.status !== 'completed' && !isLimit) {
    endTurn(step, 'failed', 'silent');
    fail(step, `${cut.reason} The turn was stopped.`);
    return true;
  }
  if (isClosing && outcome.status !== 'completed') return false;
  const wasInTime =
    ['time', 'limit', 'silence', 'narrowing'].includes(cut.by) && outcome.status === 'completed';
  if (wasInTime || isLimit) {
    step.update({ failure: null });
    return false;
  }
  if (link === 'opening') {
    fail(step, `The supervisor was restarted meanwhile. ${RETRY_OR_STOP}`);
    return true;
  }

  if (cut.by === 'limit' && cut.goesOn) {
    limitReached(step, cut.reason, cut.resetsAt);
    return true;
  }

  endTurn(step, 'failed', 'watchdog');
  const mayGoOn =
    cut.goesOn &&
    !turn.terms?.retryOf &&
    !isClosing &&
    outcome.status !== 'failed' &&
    !hasUncertainMessage(step);
  if (mayGoOn && cut.by === 'narrowing' && step.ended) {
    goOnFrom(step, step.ended);
    return true;
  }
  if (mayGoOn && (cut.by === 'browser' ? awaitCapture : askAgain)(step, turn, cut)) return true;
  const again = turn.terms?.retryOf ? ' This was the second try.' : '';
  fail(step, `${cut.reason} The turn was stopped.${again} ${RETRY_OR_STOP}`);
  return true;
}

/** The watchdogs' part in every step. What needs a timer or a stream is a job. */
import type { Policy } from '../../step/step.ts';
import { checkBrowserTools } from './browser.ts';
import { checkContext } from './compaction.ts';
import { endCutTurn } from './cut-end.ts';
import { awaitFallback } from './fallback.ts';
import { checkSilence } from './silence.ts';
import { updateWatchdogs } from './state.ts';
import { timeWaits } from './time.ts';
import { agentAwaitsReset, callOffResume, checkLimit, limitReached, NO_LIMIT } from './usage-limit.ts';

export const watchdogPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'interrupt-asked') callOffResume(step);
    else if (event.type === 'retrying' && event.resetsAt) agentAwaitsReset(step, event.resetsAt);
  },
  endTurn(step, turn, outcome) {
    if (turn.cut && endCutTurn(step, turn, turn.cut, outcome)) return true;
    if (outcome.status !== 'failed' || outcome.cause !== 'usage-limit') return false;
    limitReached(step, outcome.reason, outcome.resetsAt);
    return true;
  },
  decide(step) {
    timeWaits(step);
    // Whoever drives it there decides what becomes of its turns.
    if (step.session.elsewhere) {
      updateWatchdogs(step, NO_LIMIT);
      return;
    }
    awaitFallback(step);
    checkLimit(step);
    checkSilence(step);
    checkBrowserTools(step);
    checkContext(step);
  },
  /** While the first message waits for the browser's page, or all of them for the fallback. */
  holdsOutbox: ({ session, outbox }) =>
    session.watch?.fallback !== undefined ||
    outbox.some(({ id, delivery }) => id === session.watch?.capturingFor && delivery === 'queued'),
};

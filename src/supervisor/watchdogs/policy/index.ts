/** The watchdogs' part in every step. What needs a timer or a stream is a job. */
import type { Policy } from '../../step/step.ts';
import { checkBrowserTools } from './browser.ts';
import { checkContext } from './compaction.ts';
import { endCutTurn } from './cut-end.ts';
import { awaitFallback } from './fallback.ts';
import { isSteered } from './reach.ts';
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
    if (!step.session.elsewhere) awaitFallback(step);
    if (isSteered(step.session)) {
      checkLimit(step);
      checkSilence(step);
      checkBrowserTools(step);
    } else {
      callOffResume(step);
      updateWatchdogs(step, NO_LIMIT);
    }
    // In the person's terminal, a compaction would go ahead of what they have queued.
    if (!step.session.elsewhere) checkContext(step);
  },
  /** While the first message waits for the browser's page, or all of them for the fallback. */
  holdsOutbox: ({ session, outbox }) =>
    session.watch?.fallback !== undefined ||
    outbox.some(({ id, delivery }) => id === session.watch?.capturingFor && delivery === 'queued'),
};

/** The watchdogs' part in every step. What needs a timer or a stream is in the attendants. */
import type { WatchdogConfig } from '../../../config/schema.ts';
import { type Goal, isFinished } from '../../../model/goal.ts';
import type { Step } from '../../step/step.ts';
import { checkBrowserTools } from './browser.ts';
import { checkContext } from './compaction.ts';
import { updateWatchdogs } from './state.ts';
import { timeWaits } from './time.ts';
import { checkLimit } from './usage-limit.ts';

/** `config` reads a file, so it is called only when something has happened that depends on it. */
export function keepWatch(step: Step, config: () => WatchdogConfig): void {
  timeWaits(step);
  // Whoever drives it there decides what becomes of its turns.
  if (step.session.elsewhere) {
    updateWatchdogs(step, { limit: undefined });
    return;
  }
  checkLimit(step, config);
  checkBrowserTools(step, config);
  checkContext(step, config);
}

/** The turn that was cut may have used up the goal's budget, and then nothing more is spent on it. */
export function dropIfGoalEnded(step: Step, before: Goal | null | undefined): void {
  const { goal } = step.session;
  if (!before || isFinished(before) || goal?.id !== before.id || !isFinished(goal)) return;
  for (const message of step.outbox) {
    if (message.from === 'watchdog' && message.delivery === 'queued') step.removeMessage(message);
  }
}

/** Nothing goes out while the first message waits for the browser's page. */
export function isCapturing({ session, outbox }: Step): boolean {
  return outbox.some(({ id, delivery }) => id === session.watch?.capturingFor && delivery === 'queued');
}

/** A message leaves the record once it is delivered, so its turn remembers what a retry needs. */
export function noteTerms(step: Step): void {
  const { turn } = step.session;
  const message = turn && !turn.terms && step.outbox.find(({ id }) => id === turn.message);
  if (!message) return;
  const { readOnly, schema, review, retryOf } = message;
  if (readOnly || schema || review || retryOf)
    step.update({ turn: { ...turn, terms: { readOnly, schema, review, retryOf } } });
}

/**
 * Between a usage limit and its fallback. The work stays queued meanwhile, so that the session never seems at
 * rest or failed to a goal, a run or a client.
 */
import { waitsForPerson } from '../../../model/message.ts';
import { goOnFrom } from '../../step/go-on.ts';
import { releaseMessage } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';
import { updateWatchdogs } from './state.ts';
import { park } from './usage-limit.ts';

export function awaitFallback(step: Step): void {
  const { watch, turn, lastTurn, link, failure } = step.session;
  if (!watch?.fallback) return;
  if (turn || failure || !lastTurn || link === 'stopped') {
    updateWatchdogs(step, { fallback: undefined });
    return;
  }
  let { goOn, uncertain = [] } = watch.fallback;
  // The next agent has read none of them, whatever this one has.
  for (const { id, delivery } of step.outbox.filter(waitsForPerson)) {
    if (step.before.outbox.some((earlier) => earlier.id === id && waitsForPerson(earlier))) continue;
    if (delivery === 'uncertain') uncertain = [...uncertain, id];
    releaseMessage(step, id);
  }
  if (!goOn && !step.outbox.some(({ id }) => id === lastTurn.message)) {
    const before = step.outbox;
    goOnFrom(step, lastTurn);
    goOn = { message: step.outbox.find((message) => !before.includes(message))?.id };
  }
  updateWatchdogs(step, { fallback: { ...watch.fallback, uncertain, ...(goOn && { goOn }) } });
}

/** The session is left as a limit leaves one that has no fallback. */
export function fallbackRefused(step: Step, cause: string): void {
  const fallback = step.session.watch?.fallback;
  if (!fallback) return;
  const { to, reason, resetsAt, goOn, uncertain } = fallback;
  updateWatchdogs(step, { fallback: undefined });
  for (const message of step.outbox) {
    if (message.id === goOn?.message) step.removeMessage(message);
    else if (uncertain?.includes(message.id))
      step.putMessage({ ...message, delivery: 'uncertain', note: 'The agent may or may not have read it.' });
  }
  park(step, `${reason} Its fallback, ${to}, was not taken. ${cause}`, resetsAt);
}

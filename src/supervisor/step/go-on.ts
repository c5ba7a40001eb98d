/** Going on with the work of a turn that failed. */

import type { Message } from '../../model/message.ts';
import type { EndedTurn } from '../../model/turn.ts';
import { type NewMessage, releaseMessage } from './outbox.ts';
import type { Step } from './step.ts';

const GO_ON =
  'Your last turn ended before it was finished. Look at what is done already, and go on from there.';

export function hasUncertainMessage({ outbox }: Step): boolean {
  return outbox.some(({ delivery }) => delivery === 'uncertain');
}

export function isHeldByFailure({ noteCause }: Message): boolean {
  return noteCause === 'session-failed';
}

/** For when Reeve goes on by itself. What the person's own interrupt had held stays held. */
export function releaseAfterFailure(step: Step): void {
  for (const { id } of step.outbox.filter(isHeldByFailure)) releaseMessage(step, id);
}

/** A message that the agent never had is sent again. One that it had is not: the agent is told to go on. */
export function retryFailedTurn(step: Step): void {
  const { lastTurn } = step.session;
  const unsent = step.outbox.filter(({ id, delivery }) => delivery === 'failed' || id === lastTurn?.message);
  for (const { id, delivery } of unsent) if (delivery !== 'sent') releaseMessage(step, id);
  if (unsent.length > 0 || lastTurn?.status !== 'failed' || lastTurn.superseded) return;
  goOnFrom(step, lastTurn);
}

/** For a turn that ended before it was finished. */
export function goOnFrom(step: Step, { purpose, message, terms }: EndedTurn): void {
  if (purpose === 'compact') {
    step.update({ compactQueued: true });
    return;
  }
  const { retryOf, ...kept } = terms ?? {};
  const asked = step.around.storedItem(`message:${message}`);
  // A review is asked for afresh, unless its message was never taken in and the person has removed it.
  if (kept.review && !asked) return;
  const text = kept.review && asked ? asked.text : GO_ON;
  queueFirst(step, { ...kept, id: step.around.newId(), text });
}

/** Queues a message of Reeve's own ahead of all others, for a turn of its own. */
export function queueFirst(step: Step, message: Omit<NewMessage, 'mode' | 'from'>): void {
  const position = (step.outbox[0]?.position ?? 1) - 1;
  step.putMessage({
    ...message,
    session: step.session.id,
    from: 'watchdog',
    mode: 'follow-up',
    delivery: 'queued',
    note: null,
    position,
    createdAt: step.around.now,
  });
}

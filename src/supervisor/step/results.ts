/** What follows when an effect has been carried out, or could not be. */

import { Refusal } from '../../agents/contract.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { AgentSettings } from '../../model/session.ts';
import { nextQueued } from './advance.ts';
import { cutOff, letGo, openFailed } from './link.ts';
import { holdUnsent, markRefused, markUndelivered } from './outbox.ts';
import type { Effect, Step } from './step.ts';
import { fail } from './turn-end.ts';

export function configured(step: Step): void {
  const { applied } = step.session;
  if (applied) step.update({ applied: { ...applied, confirmed: true } });
}

export function notSent(step: Step, message: string, reason: string): void {
  holdUnsent(step, message, reason);
  fail(step, reason);
}

/** How an effect's failure is put to the person, where the turn goes on. */
const VERBS: Record<Exclude<Effect['type'], 'open' | 'close' | 'configure'>, string> = {
  send: 'send',
  steer: 'steer',
  interrupt: 'interrupt',
  compact: 'compact',
  answer: 'answer',
  'stop-background': 'stop that',
};

export function effectFailed(step: Step, effect: Effect, error: unknown): void {
  const reason = describeError(error);
  if (effect.type === 'open') {
    openFailed(step, reason);
  } else if (effect.type === 'close') {
    step.update({ failure: reason, activity: reason });
    step.notice('error', reason);
  } else if (step.session.link !== 'open') {
    // With the link down, losing it has said all there is to say.
  } else if (effect.type === 'configure') {
    if (refuseOwnEffort(step, effect.settings, error)) return;
    // Nobody knows which settings the agent has now, so it does no further work with them.
    fail(step, reason);
    letGo(step);
  } else {
    if ('message' in effect && error instanceof Refusal) markRefused(step, effect.message.id, reason);
    else if ('message' in effect) markUndelivered(step, effect.message.id, 'unknown');
    if (isTurnUnbegun(step, effect, error)) fail(step, reason);
    else step.notice('error', `Could not ${VERBS[effect.type]}: ${reason}`);
  }
}

/** The message fails rather than the session, which is given its own settings again. */
function refuseOwnEffort(step: Step, { effort }: AgentSettings, error: unknown): boolean {
  const message = nextQueued(step);
  const isOfMessage = effort !== undefined && message?.effort === effort;
  const own = step.session.settings.effort ?? step.around.setup().defaults.effort;
  if (!isOfMessage || effort === own || !(error instanceof Problem)) return false;
  step.putMessage({ ...message, delivery: 'sent' });
  markRefused(step, message.id, error.message);
  step.notice('error', `Could not send: ${error.message}`);
  configured(step);
  return true;
}

/** It failed, and a later attempt is waiting. That one will say how things stand. */
export function overtaken(step: Step, effect: Effect): void {
  if (effect.type === 'open') cutOff(step);
}

/** A reply can come late: after the agent has read the message, and even after the next turn was asked for. */
function isTurnUnbegun({ session: { turn }, outbox }: Step, effect: Effect, error: unknown): boolean {
  if (!turn || turn.begun) return false;
  if (effect.type === 'compact') return turn.purpose === 'compact';
  if (effect.type !== 'send' || turn.message !== effect.message.id) return false;
  // A refused message starts no turn, even if an earlier attempt has meanwhile proved to be delivered.
  return error instanceof Refusal || outbox.some(({ id }) => id === turn.message);
}

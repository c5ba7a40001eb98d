/** Requests, from the moment an agent raises them until they are in the ledger. */

import type { RaisedRequest } from '../../agents/contract.ts';
import { type Decision, decisionFault, OUTCOMES } from '../../model/decision.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import { asObject } from '../../model/request-wording.ts';
import { isLinked } from '../../model/session.ts';
import { applyDecision } from './decisions.ts';
import { takeEdit } from './edited-commands.ts';
import { type NewMessage, queueMessage } from './outbox.ts';
import type { Step } from './step.ts';
import { isAboutTrust } from './trust.ts';

export function raiseRequest(step: Step, raised: RaisedRequest): void {
  const request = step.newRequest(raised);
  const known = step.requests.find(({ key }) => key === request.key);
  if (known?.digest === request.digest || step.session.link === 'stopped') return;
  if (known) withdraw(step, known);

  // After a reconnect an agent repeats what it still waits for, so a decision on record never reached it.
  const earlier = known ? undefined : step.around.earlierDecision(request.key);
  if (earlier?.request.digest === request.digest) {
    if (!request.blocking) return;
    if (earlier.reply) {
      step.effects.push({ type: 'answer', key: request.key, decision: earlier.reply });
      return;
    }
  }

  // One that runs elsewhere can be answered there.
  if (step.session.elsewhere && step.requests.length >= LIMITS.openRequests) return;
  step.openRequest(request);
  step.tell({ type: 'request-opened', request });
  const isOpen = step.requests.some(({ id }) => id === request.id);
  if (!isOpen || step.requests.length <= LIMITS.openRequests) return;
  const text = `${LIMITS.openRequests} requests are open, so further ones are denied. Answer some.`;
  step.notice('warning', text, 'too-many-requests');
  applyDecision(step, request, { type: 'deny' }, { by: 'mode' });
}

/** The agent's own reviewer has decided, so there is nothing to answer. A repeat after a reconnect counts once. */
export function noteAutoDecision(step: Step, raised: RaisedRequest, decision: Decision): void {
  const request = step.newRequest(raised);
  if (step.around.earlierDecision(request.key)?.request.digest === request.digest) return;
  step.closeRequest({ request, decision: OUTCOMES[decision.type], by: 'auto', reply: decision });
  if (decision.type === 'deny') step.notice('info', `The agent's reviewer denied ${asObject(request)}`);
}

export function decide(step: Step, request: Request, decision: Decision, digest = request.digest): void {
  // Its withdrawal may have waited for the store until this very call.
  if (!step.requests.some(({ id }) => id === request.id))
    throw new Problem('conflict', 'That request is no longer open, so nothing was done.');
  if (digest !== request.digest) {
    throw new Problem(
      'conflict',
      'The request has changed since it was shown, so nothing was done. Read it again.',
    );
  }
  const fault = decisionFault(request, decision);
  if (fault) throw new Problem('usage', fault);
  applyDecision(step, request, takeEdit(step, request, decision), { by: 'person' });
}

/** A question or plan that the agent does not wait for is answered by what the person says next, so that goes first. */
export function say(step: Step, message: NewMessage): void {
  const asides = step.requests.filter((request) => !request.blocking && !isAboutTrust(request));
  queueMessage(step, asides.length > 0 ? { ...message, mode: 'steer' } : message);
  for (const request of asides)
    step.closeRequest({ request, decision: 'answered', by: 'person', reply: null });
}

export function withdraw(step: Step, request: Request): void {
  const { elsewhere, link } = step.session;
  step.closeRequest({ request, decision: 'withdrawn', by: 'agent', reply: null });
  const isJoined = isLinked(link);
  const what = elsewhere
    ? `${isJoined ? 'Settled in' : 'Left to'} ${elsewhere.where}:`
    : 'The agent withdrew';
  step.notice('info', `${what} ${asObject(request)}`);
}

/** Withdraws what the agent waited for, except under the keys that it still knows. */
export function withdrawBlocking(step: Step, except: string[] = []): void {
  for (const request of step.requests) {
    if (request.blocking && !except.includes(request.key)) withdraw(step, request);
  }
}

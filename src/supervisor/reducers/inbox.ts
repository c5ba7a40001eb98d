/** Requests, from the moment an agent raises them until they are in the ledger. */
import type { RaisedRequest } from '../../agents/contract.ts';
import { type Decision, decisionFault, type LedgerEntry, OUTCOMES } from '../../model/decision.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import { advance, open } from './advance.ts';
import { decisionByMode } from './mode.ts';
import { toRequest } from './new-request.ts';
import { type NewMessage, queueMessage } from './outbox.ts';
import type { Step } from './step.ts';
import { isAboutTrust } from './trust.ts';

export function raiseRequest(step: Step, raised: RaisedRequest): void {
  const request = toRequest(step, raised);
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

  step.openRequest(request);
  const byMode = decisionByMode(step, request);
  if (byMode) {
    if (byMode.type === 'deny') step.notice('info', `Denied, as this session never asks: ${request.summary}`);
    settle(step, request, byMode, 'mode');
  } else if (step.requests.length > LIMITS.openRequests) {
    const text = `${LIMITS.openRequests} requests are open, so further ones are denied. Answer some.`;
    step.notice('warning', text, 'too-many-requests');
    settle(step, request, { type: 'deny' }, 'mode');
  }
}

export function decide(step: Step, request: Request, decision: Decision, digest = request.digest): void {
  if (digest !== request.digest) {
    throw new Problem(
      'conflict',
      'The request has changed since it was shown, so nothing was done. Read it again.',
    );
  }
  const fault = decisionFault(request, decision);
  if (fault) throw new Problem('usage', fault);
  settle(step, request, decision, 'person');
}

function settle(step: Step, request: Request, decision: Decision, by: LedgerEntry['by']): void {
  const isSecret = decision.type === 'answer' && questionsOf(request).some(({ secret }) => secret);
  step.closeRequest({ request, decision: OUTCOMES[decision.type], by, reply: isSecret ? null : decision });
  if (isAboutTrust(request)) {
    open(step, decision.type === 'approve');
    return;
  }
  if (decision.type === 'answer' && request.blocking)
    step.notice('info', describeAnswers(request, decision.answers));
  if (decision.type === 'approve' && request.kind === 'plan') {
    step.update({ settings: { ...step.session.settings, plan: false } });
  }

  const text = by === 'mode' ? null : messageFor(step, request, decision);
  if (text) {
    queueMessage(step, { id: step.around.newId(), text, mode: 'steer' });
    // Sent ahead of the answer, it is there when the model next reads.
    advance(step);
  }
  if (request.blocking) step.effects.push({ type: 'answer', key: request.key, decision });
}

/** The part of a decision that the agent can only take as a message. */
function messageFor(step: Step, request: Request, decision: Decision): string | null {
  if (decision.type === 'approve') return request.blocking ? null : 'The plan is approved. Carry it out.';
  if (decision.type === 'answer') return request.blocking ? null : describeAnswers(request, decision.answers);
  if (!decision.reason?.trim() || (request.blocking && step.session.capabilities.denialReason)) return null;
  if (request.kind === 'plan') return `Revise the plan: ${decision.reason}`;
  const whose = request.subagent
    ? `the request of your sub-agent ${request.subagent} (${request.summary})`
    : 'that';
  return `I denied ${whose}: ${decision.reason}`;
}

function describeAnswers(request: Request, answers: string[][]): string {
  return questionsOf(request)
    .map(
      ({ text, secret }, index) =>
        `${text} → ${secret ? '(secret)' : answers[index]?.join(', ') || '(skipped)'}`,
    )
    .join('\n');
}

/** A question or plan that the agent does not wait for is answered by what the person says next, so that goes first. */
export function say(step: Step, message: NewMessage): void {
  const asides = step.requests.filter((request) => !request.blocking && !isAboutTrust(request));
  queueMessage(step, asides.length > 0 ? { ...message, mode: 'steer' } : message);
  for (const request of asides)
    step.closeRequest({ request, decision: 'answered', by: 'person', reply: null });
}

export function withdraw(step: Step, request: Request): void {
  step.closeRequest({ request, decision: 'withdrawn', by: 'agent', reply: null });
  step.notice('info', `Request withdrawn: ${request.summary}`);
}

/** Withdraws what the agent waited for, except under the keys that it still knows. */
export function withdrawBlocking(step: Step, except: string[] = []): void {
  for (const request of step.requests) {
    if (request.blocking && !except.includes(request.key)) withdraw(step, request);
  }
}

/** Requests, from the moment an agent raises them until they are in the ledger. */
import { createHash } from 'node:crypto';
import type { RaisedRequest } from '../../agents/contract.ts';
import { type Decision, decisionFault, type LedgerEntry, OUTCOMES } from '../../model/decision.ts';
import { LIMITS } from '../../model/limits.ts';
import type { MessageMode } from '../../model/message.ts';
import { Problem } from '../../model/problem.ts';
import { questionsOf, type Request, summarize } from '../../model/request.ts';
import { advance } from './advance.ts';
import { queueMessage } from './outbox.ts';
import type { Step } from './step.ts';

export function raiseRequest(step: Step, { content, ...raised }: RaisedRequest): void {
  const digest = createHash('sha256').update(JSON.stringify(content)).digest('hex');
  const open = step.requests.find(({ key }) => key === raised.key);
  if (open?.digest === digest || step.session.link === 'stopped') return;
  if (open) withdraw(step, open);

  // After a reconnect an agent repeats what it still waits for, so a decision on record never reached it.
  const earlier = open ? undefined : step.around.earlierDecision(raised.key);
  if (earlier?.request.digest === digest) {
    if (!raised.blocking) return;
    if (earlier.reply) {
      step.effects.push({ type: 'answer', key: raised.key, decision: earlier.reply });
      return;
    }
  }

  const { newId, now } = step.around;
  const identity = { id: newId(), session: step.session.id, openedAt: now };
  const request = {
    ...content,
    ...raised,
    ...identity,
    digest,
    summary: summarize(content, step.session.cwd),
  };
  step.openRequest(request);
  if (step.requests.length > LIMITS.openRequests) {
    const id = 'too-many-requests';
    step.notice(
      'warning',
      `${LIMITS.openRequests} requests are open, so further ones are denied. Answer some.`,
      id,
    );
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
  if (decision.type === 'answer' && request.blocking)
    step.notice('info', describeAnswers(request, decision.answers));

  const text = messageFor(step, request, decision);
  if (text) {
    queueMessage(step, step.around.newId(), text, 'steer');
    // Sent ahead of the answer, it is there when the model next reads.
    advance(step);
  }
  if (request.blocking) step.effects.push({ type: 'answer', key: request.key, decision });
}

/** The part of a decision that the agent can only take as a message. */
function messageFor(step: Step, request: Request, decision: Decision): string | null {
  if (decision.type === 'answer' && !request.blocking) return describeAnswers(request, decision.answers);
  if (decision.type !== 'deny' || !decision.reason?.trim()) return null;
  if (request.blocking && step.around.capabilities.denialReason) return null;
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

/** A question that the agent does not wait for is answered by whatever the person says next, so that goes first. */
export function say(step: Step, id: string, text: string, mode: MessageMode): void {
  const asides = step.requests.filter(({ blocking }) => !blocking);
  queueMessage(step, id, text, asides.length > 0 ? 'steer' : mode);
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

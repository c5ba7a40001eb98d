/** Carries out a decision, whoever made it. */
import { type Decision, keptReply, type LedgerEntry, OUTCOMES } from '../../model/decision.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import { advance, open } from './advance.ts';
import { queueMessage } from './outbox.ts';
import type { Step } from './step.ts';
import { isAboutTrust } from './trust.ts';

export function applyDecision(
  step: Step,
  request: Request,
  decision: Decision,
  decider: Pick<LedgerEntry, 'by' | 'grants' | 'fact'>,
): void {
  step.closeRequest({
    request,
    decision: OUTCOMES[decision.type],
    ...decider,
    reply: keptReply(request, decision),
  });
  if (isAboutTrust(request)) {
    open(step, decision.type === 'approve');
    return;
  }
  if (decision.type === 'answer' && request.blocking)
    step.notice('info', describeAnswers(request, decision.answers));
  if (decision.type === 'approve' && request.kind === 'plan') {
    step.update({ settings: { ...step.session.settings, plan: false } });
  }

  const text = decider.by === 'mode' ? null : messageFor(step, request, decision);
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

/** Carries out a decision, whoever made it. */

import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { type Decision, editedCommand, keptReply, type LedgerEntry, OUTCOMES } from '../../model/decision.ts';
import { LIMITS } from '../../model/limits.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import { advance, open } from './advance.ts';
import { describeEdit } from './edited-commands.ts';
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
    applyTrust(step, decision.type === 'approve');
    return;
  }
  if (decision.type === 'answer' && request.blocking)
    step.notice('info', describeAnswers(request, decision.answers));
  if (decision.type === 'approve' && request.kind === 'plan') {
    step.update({ settings: { ...step.session.settings, plan: false } });
  }

  const isTold = (decider.by === 'mode' ? tellOfDenial : tell)(step, request, decision);
  // Sent ahead of the answer, it is there when the model next reads.
  if (isTold) advance(step);
  if (request.blocking) step.effects.push({ type: 'answer', key: request.key, decision });
}

/** An agent that was resumed in mid-turn runs already, without the repository's settings. */
function applyTrust(step: Step, isTrusted: boolean): void {
  const { link, applied } = step.session;
  if (applied && (link === 'open' || link === 'opening')) {
    if (!isTrusted) return;
    if (busyWith(step, ...AGENT_WORK)) {
      step.update({ applied: { ...applied, outdated: true } });
      return;
    }
    step.effects.push({ type: 'close' });
  }
  open(step, isTrusted);
}

function tell(step: Step, request: Request, decision: Decision): boolean {
  const text = messageFor(step, request, decision);
  if (text) queueMessage(step, { id: step.around.newId(), text, mode: 'steer' });
  return Boolean(text);
}

/**
 * The mode's denials come unwatched, and to an agent that cannot be steered each message is a further turn. So those
 * of one turn share a message, and a turn that such a message began leads to no other, or they might never end.
 */
function tellOfDenial(step: Step, request: Request, decision: Decision): boolean {
  const { mode, turn, capabilities } = step.session;
  const reason = reasonToSend(step, request, decision);
  if (!reason || mode?.approvals === 'never') return false;
  const text = request.subagent ? `For your sub-agent ${request.subagent}: ${reason}` : reason;
  const waiting = step.outbox.find(({ from, delivery }) => from === 'approvals' && delivery === 'queued');
  const opening = turn?.message ? step.around.storedItem(`message:${turn.message}`) : undefined;
  const joinsTurn = request.blocking && capabilities.steer;
  if (opening?.kind === 'message' && opening.from === 'approvals' && !joinsTurn) return false;
  if ([waiting, opening].some((told) => told?.text.includes(text))) return false;
  if (waiting) {
    step.putMessage({ ...waiting, text: `${waiting.text}\n\n${text}`.slice(0, LIMITS.messageLength) });
  } else if (step.outbox.length < LIMITS.outboxMessages) {
    queueMessage(step, { id: step.around.newId(), text, mode: 'steer', from: 'approvals' });
  }
  return true;
}

/** The reason for a denial, unless the agent takes it with the answer. */
function reasonToSend({ session }: Step, request: Request, decision: Decision): string | null {
  if (decision.type !== 'deny' || (request.blocking && session.capabilities.denialReason)) return null;
  return decision.reason?.trim() ? decision.reason : null;
}

/** The part of a decision that the agent can only take as a message. */
function messageFor(step: Step, request: Request, decision: Decision): string | null {
  const edited = editedCommand(decision);
  if (edited !== undefined && request.kind === 'command') return describeEdit(request, edited);
  if (decision.type === 'approve') return request.blocking ? null : 'The plan is approved. Carry it out.';
  if (decision.type === 'answer') return request.blocking ? null : describeAnswers(request, decision.answers);
  const reason = reasonToSend(step, request, decision);
  if (!reason) return null;
  if (request.kind === 'plan') return `Revise the plan: ${reason}`;
  const whose = request.subagent
    ? `the request of your sub-agent ${request.subagent} (${request.summary})`
    : 'that';
  return `I denied ${whose}: ${reason}`;
}

function describeAnswers(request: Request, answers: string[][]): string {
  return questionsOf(request)
    .map(
      ({ text, secret }, index) =>
        `${text} → ${secret ? '(secret)' : answers[index]?.join(', ') || '(skipped)'}`,
    )
    .join('\n');
}

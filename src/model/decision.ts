import { z } from 'zod';
import { ItemStatus } from './item.ts';
import { LIMITS } from './limits.ts';
import { Id, Name, Time } from './marks.ts';
import { Problem } from './problem.ts';
import { canBeApproved, type Question, questionsOf, Request, type RequestContent } from './request.ts';

const Text = z.string().max(LIMITS.messageLength);

export const Decision = z.discriminatedUnion('type', [
  /** With `command`, that runs in place of the one asked for. */
  z.object({ type: z.literal('approve'), command: Text.optional() }),
  /** Also dismisses a question. */
  z.object({ type: z.literal('deny'), reason: Text.optional() }),
  /** For each question in order: the labels picked or the text typed. Empty skips an optional one. */
  z.object({ type: z.literal('answer'), answers: z.array(z.array(Text)) }),
]);
export type Decision = z.infer<typeof Decision>;

export const OUTCOMES = { approve: 'approved', deny: 'denied', answer: 'answered' } as const;

export const LedgerEntry = z.object({
  request: Request,
  decision: z.enum(['approved', 'denied', 'answered', 'withdrawn']),
  /** `agent` withdraws; `auto` is the agent's own reviewer. */
  by: z.enum(['person', 'grant', 'mode', 'agent', 'auto']),
  /** What goes to the agent. Null if the request was withdrawn, or if the answer holds a secret. */
  reply: Decision.nullable(),
  /** The grants that decided it, and the fact by which a model picked the answer. */
  grants: z.array(Id).optional(),
  fact: z.string().optional(),
  /** As they were then: the ledger outlasts its sessions. */
  sessionName: Name,
  cwd: z.string(),
  repo: z.string().optional(),
  at: Time,
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

/** `outcome` is how the approved operation ended, once that is known. */
export const LedgerRow = LedgerEntry.extend({ seq: z.number(), outcome: ItemStatus.nullable() });
export type LedgerRow = z.infer<typeof LedgerRow>;

export const LedgerFilter = z.object({
  session: Id.optional(),
  decision: LedgerEntry.shape.decision.optional(),
  by: LedgerEntry.shape.by.optional(),
  kind: z.string().optional(),
  grant: Id.optional(),
  since: Time.optional(),
  /** Leaves out the confined commands that the mode approved, which outnumber all else. */
  withoutConfined: z.boolean().optional(),
  /** Only rows with a lower `seq`. */
  before: z.number().optional(),
  limit: z.int().min(1).max(LIMITS.ledgerPage),
});
export type LedgerFilter = z.infer<typeof LedgerFilter>;

/** The command that the person has put in the place of the agent's, if they have. */
export function editedCommand(decision: Decision | null): string | undefined {
  return decision?.type === 'approve' ? decision.command : undefined;
}

/** What of a decision may be stored. */
export function keptReply(content: RequestContent, decision: Decision): Decision | null {
  return decision.type === 'answer' && questionsOf(content).some(({ secret }) => secret) ? null : decision;
}

/** Why a decision does not fit its request, or null if it does. */
export function decisionFault(content: RequestContent, decision: Decision): string | null {
  if (decision.type === 'deny') return null;
  if (content.kind === 'unknown')
    return 'Reeve does not know this kind of request, so it can only be denied.';
  if (decision.type === 'approve') {
    return canBeApproved(content) ? null : 'This request is a question. Answer it, or deny it.';
  }
  const questions = questionsOf(content);
  if (questions.length === 0) return 'This request is not a question. Approve it, or deny it.';
  if (decision.answers.length !== questions.length) {
    const given = decision.answers.length;
    return `This request takes one answer for each question: ${questions.length}, not ${given}.`;
  }
  const faults = questions.map((question, index) => answerFault(question, decision.answers[index] ?? []));
  return faults.find((fault) => fault !== null) ?? null;
}

/** Why an answer does not fit its question, or null if it does. */
export function answerFault(question: Question, answer: string[]): string | null {
  const title = `"${question.text}"`;
  if (answer.length === 0) return question.optional ? null : `${title} needs an answer.`;
  if (answer.length > 1 && !question.multiple) return `${title} takes only one answer.`;
  const labels = question.options.map((option) => option.label);
  const typed = answer.filter((value) => !labels.includes(value));
  if (typed.length === 0) return null;
  if (typed.some((value) => value.trim() === '')) return `${title} needs an answer.`;
  switch (question.typed) {
    case 'text':
      return null;
    case 'nothing':
      return `${title} takes one of: ${labels.join(', ')}.`;
    case 'number':
      return typed.map(Number).every(Number.isFinite) ? null : `${title} takes a number.`;
    case 'integer':
      return typed.map(Number).every(Number.isInteger) ? null : `${title} takes a whole number.`;
  }
}

export function checkInTime(notAfter: number | undefined, now: number): void {
  if (notAfter !== undefined && now > notAfter)
    throw new Problem('conflict', 'The decision arrived too late, so nothing was done. Decide again.');
}

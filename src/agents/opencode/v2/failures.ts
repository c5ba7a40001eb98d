/** How a turn has ended, and why a call of the model is made again. */
import type { AgentEvent, TurnOutcome } from '../../contract.ts';
import { withoutJson } from '../../failure-words.ts';
import { explainRetry } from '../../model-failure.ts';
import { failureOf as failureOfReply, outcomeOf } from '../failures.ts';
import type { Thread } from '../thread.ts';
import type { Failure } from './protocol.ts';
import { failureOf } from './translate.ts';

const RETRIED = ['usage-limit', 'rate-limited', 'unreachable'] as const;

/** `end` is OpenCode's word for it, or the type of the event that ends with that word. */
export function outcomeFor(
  { latest, failure }: Thread,
  end: string,
  error: Failure | undefined,
): TurnOutcome {
  if (end.endsWith('interrupted')) return { status: 'interrupted' };
  return outcomeOf(error ? failureOf(error) : (failure ?? (latest && failureOfReply(latest))));
}

export function retryOf(id: string, error: Failure, at: number): AgentEvent {
  const outcome = outcomeOf(failureOf(error));
  const cause = outcome.status === 'failed' ? outcome.cause : undefined;
  const failure = RETRIED.find((known) => known === cause) ?? 'server-error';
  const reason = explainRetry(failure, withoutJson(error.message));
  return { type: 'retrying', id, reason, resetsAt: failure === 'usage-limit' ? at : undefined };
}

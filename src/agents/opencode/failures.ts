import { Refusal, type TurnOutcome } from '../contract.ts';
import { refusalIn, withoutJson } from '../failure-words.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import type { Failure, Reply, Status } from './protocol.ts';

export const HOW_TO_LOG_IN = 'Run `opencode auth login` or set the API key, then send a message.';

/** What each of OpenCode's errors means, where the provider's words say no more. */
export const ERRORS = new Map<string, (data: Failure['data']) => ModelFailure | 'interrupted'>([
  ['MessageAbortedError', () => 'interrupted'],
  ['ProviderAuthError', () => 'logged-out'],
  ['ContextOverflowError', () => 'out-of-context'],
  ['MessageOutputLengthError', () => 'output-limit'],
  ['ContentFilterError', () => 'policy'],
  ['UnknownError', ({ message }) => refusalIn(message) ?? 'other'],
  ['APIError', failureOfCall],
]);

/** A retry comes with no status, only with the provider's words. */
const BY_WORDS: [RegExp, ModelFailure][] = [
  [/rate.?limit|too many requests|\b429\b/i, 'rate-limited'],
  [/connect|network|socket|fetch failed|timed? ?out/i, 'unreachable'],
];

export function retryReason({ message, action }: Status): string {
  const failure =
    refusalIn(message) ?? BY_WORDS.find(([words]) => words.test(message))?.[1] ?? 'server-error';
  return explainRetry(action ? 'usage-limit' : failure, withoutJson(message));
}

export function limitResetOf({ message, action, next }: Status): number | undefined {
  return action || refusalIn(message) === 'usage-limit' ? next : undefined;
}

/** A reply that ran out of tokens carries no error. */
export function failureOf({ error, finish }: Reply): Failure | undefined {
  return (
    error ?? (finish === 'length' ? { name: 'MessageOutputLengthError', data: { message: '' } } : undefined)
  );
}

export function outcomeOf(failure: Failure | undefined): TurnOutcome {
  if (!failure) return { status: 'completed' };
  const meaning = ERRORS.get(failure.name)?.(failure.data);
  if (meaning === 'interrupted') return { status: 'interrupted' };
  return failedOutcome(meaning ?? 'other', wordsOf(failure) || (meaning ? '' : failure.name), HOW_TO_LOG_IN);
}

/** For a failure that kept a turn from starting. */
export function refusalFor(failure: Failure): Refusal {
  return new Refusal(`OpenCode refused it (${wordsOf(failure) || failure.name}). Fix that, then try again.`);
}

/** For a failure that belongs to no session. */
export function loadErrorOf(failure: Failure): string {
  return `OpenCode goes on without something that it could not load (${wordsOf(failure) || failure.name}).`;
}

function failureOfCall({ statusCode, message, responseBody = '' }: Failure['data']): ModelFailure {
  const words = `${message} ${responseBody}`;
  const byStatus = statusCode === 402 ? 'spend-limit' : failureForStatus(statusCode);
  const refusal = refusalIn(words);
  // Some providers answer an empty balance or an unknown model with 401.
  if (byStatus === 'logged-out' && refusal === 'usage-limit') return byStatus;
  return refusal ?? (statusCode === 404 && /model/i.test(words) ? 'unknown-model' : byStatus);
}

/** What follows the first line is a stack trace. */
function wordsOf({ data }: Failure): string {
  return withoutJson(data.message).split('\n')[0]?.slice(0, 300) ?? '';
}

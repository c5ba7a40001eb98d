import { Refusal, type TurnOutcome } from '../contract.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import type { Failure, Status } from './protocol.ts';

export const HOW_TO_LOG_IN =
  'Run `opencode auth login` or set the API key, then send a message; if other OpenCode sessions are open, run `reeve daemon stop` first.';

const BY_NAME = new Map<string, ModelFailure>([
  ['ProviderAuthError', 'logged-out'],
  ['ContextOverflowError', 'out-of-context'],
]);

const USED_UP = /usage.?limit|quota|credit balance/i;

/** A retry comes with no status, only with the provider's words. */
const BY_WORDS: [RegExp, ModelFailure][] = [
  [USED_UP, 'usage-limit'],
  [/rate.?limit|too many requests|\b429\b/i, 'rate-limited'],
  [/connect|network|socket|fetch failed|timed? ?out/i, 'unreachable'],
];

export function retryReason({ message, action }: Status): string {
  const failure = BY_WORDS.find(([words]) => words.test(message))?.[1] ?? 'server-error';
  return explainRetry(action ? 'usage-limit' : failure, message);
}

export function limitResetOf({ message, action, next }: Status): number | undefined {
  return action || USED_UP.test(message) ? next : undefined;
}

export function outcomeOf(failure: Failure | undefined): TurnOutcome {
  if (!failure) return { status: 'completed' };
  const { name, data } = failure;
  if (name === 'MessageAbortedError') return { status: 'interrupted' };
  const kind = name === 'APIError' ? failureForStatus(data.statusCode) : (BY_NAME.get(name) ?? 'other');
  const isUsedUp = name === 'APIError' && kind !== 'logged-out' && USED_UP.test(data.message);
  return failedOutcome(isUsedUp ? 'usage-limit' : kind, wordsOf(failure), HOW_TO_LOG_IN);
}

/** For a failure that kept a turn from starting. */
export function refusalFor(failure: Failure): Refusal {
  return new Refusal(`OpenCode refused it (${wordsOf(failure)}). Fix that, then try again.`);
}

/** What follows the first line is a stack trace. */
function wordsOf({ name, data }: Failure): string {
  return data.message.split('\n')[0]?.slice(0, 300) || name;
}

import type { TurnOutcome } from '../contract.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import type { Result, Retry } from './protocol.ts';

export const HOW_TO_LOG_IN = 'Run `claude auth login` or set ANTHROPIC_API_KEY, then send a message.';

/** By the `error` of a reply, or the `terminal_reason` of a result. */
const BY_NAME = new Map<unknown, ModelFailure>([
  ['authentication_failed', 'logged-out'],
  ['oauth_org_not_allowed', 'logged-out'],
  ['cloud_credential_error', 'logged-out'],
  ['billing_error', 'usage-limit'],
  ['five_hour_line_reached', 'usage-limit'],
  ['rate_limit', 'rate-limited'],
  ['overloaded', 'server-error'],
  ['prompt_too_long', 'out-of-context'],
  ['blocking_limit', 'out-of-context'],
  ['rapid_refill_breaker', 'out-of-context'],
]);

/** What was heard during a turn that its result leaves out. */
export interface Symptoms {
  replyError?: string;
  compactionError?: string;
  isLimitReached?: boolean;
}

export function retryReason({ error, error_status: status }: Retry): string {
  return explainRetry(BY_NAME.get(error) ?? failureForStatus(status), status ? `HTTP ${status}` : '');
}

/** A failed turn has the subtype `success`, and an interrupted one is an error. */
export function outcomeOf(result: Result, symptoms: Symptoms): TurnOutcome {
  if (result.terminal_reason?.startsWith('aborted')) return { status: 'interrupted' };
  if (result.local_command === 'compact' && symptoms.compactionError) {
    return failedOutcome('other', symptoms.compactionError, HOW_TO_LOG_IN);
  }
  if (!result.is_error) return { status: 'completed' };
  const failure = classify(result, symptoms);
  const isUsedUp = failure === 'rate-limited' && symptoms.isLimitReached;
  return failedOutcome(
    isUsedUp ? 'usage-limit' : failure,
    result.result || result.errors.join(' '),
    HOW_TO_LOG_IN,
  );
}

function classify(
  { terminal_reason: reason, api_error_status: status }: Result,
  { replyError }: Symptoms,
): ModelFailure {
  const named = BY_NAME.get(reason) ?? BY_NAME.get(replyError);
  return named ?? (status || replyError === 'server_error' ? failureForStatus(status) : 'other');
}

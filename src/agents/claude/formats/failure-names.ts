/** Claude Code's names for why a call to the model failed. */
import type { ModelFailure } from '../../model-failure.ts';

/** No new login helps with these. */
export const OF_THE_ACCOUNT = ['account_on_hold', 'verification_required'];

/** By the `error` of a reply, or the `terminal_reason` of a result. */
export const BY_NAME = new Map<unknown, ModelFailure>([
  ...OF_THE_ACCOUNT.map((name) => [name, 'logged-out'] as const),
  ['authentication_failed', 'logged-out'],
  ['oauth_org_not_allowed', 'logged-out'],
  ['cloud_credential_error', 'logged-out'],
  ['billing_error', 'spend-limit'],
  ['model_not_found', 'unknown-model'],
  ['max_output_tokens', 'output-limit'],
  ['five_hour_line_reached', 'usage-limit'],
  ['rate_limit', 'rate-limited'],
  ['overloaded', 'server-error'],
  ['prompt_too_long', 'out-of-context'],
  ['blocking_limit', 'out-of-context'],
  ['rapid_refill_breaker', 'out-of-context'],
]);

import type { TurnOutcome } from '../contract.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import { BY_NAME, OF_THE_ACCOUNT } from './formats/failure-names.ts';
import type { RateLimit, ResultOutput, Retry } from './formats/protocol.ts';

export function howToLogIn(platform: string = process.platform): string {
  const anywhere = 'Run `claude auth login` or set ANTHROPIC_API_KEY, then send a message.';
  return platform === 'darwin'
    ? `${anywhere} If you are logged in, the supervisor may be unable to read the keychain, as when it was started over SSH: run \`claude setup-token\` and export its token as CLAUDE_CODE_OAUTH_TOKEN.`
    : anywhere;
}

/** The API refuses with a plain 400 at a spending limit that the account has set itself. */
const OWN_SPEND_LIMIT = /specified (workspace )?API usage limits|spend(ing)? limit/i;

export const INTERRUPTIONS = ['aborted_streaming', 'aborted_tools'];

/** What was heard during a turn that its result leaves out. */
export interface Symptoms {
  replyError?: string;
  compactionError?: string;
  limitReached?: 'usage-limit' | 'spend-limit';
}

export function retryReason({ error, error_status: status }: Retry): string {
  return explainRetry(BY_NAME.get(error) ?? failureForStatus(status), status ? `HTTP ${status}` : '');
}

/** A failed turn has the subtype `success`, and an interrupted one is an error. */
export function outcomeOf(result: ResultOutput, symptoms: Symptoms): TurnOutcome {
  if (INTERRUPTIONS.includes(result.terminal_reason ?? '')) return { status: 'interrupted' };
  if (result.local_command === 'compact' && symptoms.compactionError) {
    return failedOutcome('other', inWords(symptoms.compactionError), howToLogIn());
  }
  if (!result.is_error) return { status: 'completed' };
  const said = inWords(result.result || result.errors.join(' '));
  const failure = classify(result, symptoms, said);
  const isUsedUp = failure === 'rate-limited' || failure === 'spend-limit';
  const nextStep = OF_THE_ACCOUNT.includes(symptoms.replyError ?? '')
    ? 'Settle that in your Anthropic account, then send a message.'
    : howToLogIn();
  return failedOutcome((isUsedUp && symptoms.limitReached) || failure, said, nextStep);
}

/** A limit of the plan resets by itself. One on what is paid beyond the plan must be raised. */
export function limitReached(limit: RateLimit['rate_limit_info']): Symptoms['limitReached'] {
  if (limit.status !== 'rejected' || limit.isUsingOverage) return undefined;
  const isPaid = limit.rateLimitType === 'overage' || limit.errorCode === 'credits_required';
  return isPaid ? 'spend-limit' : 'usage-limit';
}

function classify(result: ResultOutput, { replyError }: Symptoms, said: string): ModelFailure {
  const { terminal_reason: reason, api_error_status: status } = result;
  if (result.stop_reason === 'refusal') return 'policy';
  if (status === 400 && OWN_SPEND_LIMIT.test(said)) return 'spend-limit';
  const named = BY_NAME.get(reason) ?? BY_NAME.get(replyError);
  return named ?? (status || replyError === 'server_error' ? failureForStatus(status) : 'other');
}

/** Its first paragraph, with the message in place of a server's JSON. */
function inWords(text: string): string {
  const [first = ''] = text.replace(/^API Error: /, '').split('\n\n');
  return first.replace(/\{\s*".*/s, (json) => /"message":\s*"((?:[^"\\]|\\.)*)/.exec(json)?.[1] ?? '');
}

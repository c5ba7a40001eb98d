import { z } from 'zod';
import { parseJson } from '../../system/json.ts';
import type { TurnOutcome } from '../contract.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import type { Turn, TurnError } from './protocol.ts';

export const BY_NAME = new Map<unknown, ModelFailure>([
  ['unauthorized', 'logged-out'],
  ['rateLimitExceeded', 'rate-limited'],
  ['usageLimitExceeded', 'usage-limit'],
  ['apiKeySpendLimitExceeded', 'spend-limit'],
  ['projectSpendLimitExceeded', 'spend-limit'],
  ['organizationSpendLimitExceeded', 'spend-limit'],
  ['contextWindowExceeded', 'out-of-context'],
  ['modelNotFound', 'unknown-model'],
  ['cyberPolicy', 'policy'],
  ['bioPolicy', 'policy'],
  ['misalignmentPolicyViolation', 'policy'],
  ['inferenceHookDenied', 'policy'],
  ['internalServerError', 'server-error'],
  ['serverOverloaded', 'server-error'],
  ['policyCapacityUnavailable', 'server-error'],
]);

/** Where Codex names no kind, or one that would promise a reset. */
const BY_WORDS: [RegExp, ModelFailure][] = [
  [/^Missing environment variable/, 'logged-out'],
  [/^Quota exceeded|out of credits|spend cap|insufficient_quota/i, 'spend-limit'],
  [/reason: max_output_tokens/, 'output-limit'],
  [/reason: content_filter|usage polic|content_policy/i, 'policy'],
  [/model_not_found|\bmodel\b.{0,80}(does not exist|is not supported when using)/i, 'unknown-model'],
];

export const HOW_TO_LOG_IN = 'Run `codex login` or set the API key, then send a message.';

const LOGIN_CHANGED =
  'Codex cut the turn short, as its login has changed. Send a message to go on with the new one.';

const Body = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);
const Kind = z.object({ error: z.object({ type: z.string() }) });

/** Codex passes on the body of some refusals as it came. */
function inWords(message: string): string {
  return message.replace(/\{.*\}/s, (json) => {
    const body = parseJson(json);
    if (!body) return json;
    return [Kind.safeParse(body).data?.error.type, Body.safeParse(body).data].filter(Boolean).join(': ');
  });
}

const WithStatus = z.record(z.string(), z.object({ httpStatusCode: z.number().nullable() }));

function classify({ codexErrorInfo, message }: TurnError): ModelFailure {
  const [, byWords] = BY_WORDS.find(([words]) => words.test(message)) ?? [];
  if (byWords) return byWords;
  const [http] = Object.values(WithStatus.safeParse(codexErrorInfo).data ?? {});
  return http ? failureForStatus(http.httpStatusCode) : (BY_NAME.get(codexErrorInfo) ?? 'other');
}

export function retryReason(error: TurnError): string {
  return explainRetry(classify(error), inWords(error.additionalDetails ?? error.message));
}

/** For a turn that is no longer in progress. */
export function outcomeOf({ status, error }: Turn): TurnOutcome {
  if (status === 'completed' || status === 'interrupted') return { status };
  // Codex watches its login, and with these words cuts off a call to the model when that changes.
  if (error?.message.includes('application network permission was revoked'))
    return { status: 'failed', reason: LOGIN_CHANGED, cause: 'other', needsRestart: true };
  const failure = error ? classify(error) : 'other';
  return failedOutcome(failure, inWords(error?.message ?? ''), HOW_TO_LOG_IN);
}

import { z } from 'zod';
import type { TurnOutcome } from '../contract.ts';
import { explainRetry, failedOutcome, failureForStatus, type ModelFailure } from '../model-failure.ts';
import type { Turn, TurnError } from './protocol.ts';

const BY_NAME = new Map<unknown, ModelFailure>([
  ['unauthorized', 'logged-out'],
  ['rateLimitExceeded', 'rate-limited'],
  ['usageLimitExceeded', 'usage-limit'],
  ['contextWindowExceeded', 'out-of-context'],
  ['internalServerError', 'server-error'],
  ['serverOverloaded', 'server-error'],
]);

export const HOW_TO_LOG_IN =
  'Run `codex login` or set the API key, then send a message; if other Codex sessions are open, run `reeve daemon stop` first.';

const WithStatus = z.record(z.string(), z.object({ httpStatusCode: z.number().nullable() }));

function classify({ codexErrorInfo, message }: TurnError): ModelFailure {
  if (message.startsWith('Missing environment variable')) return 'logged-out';
  const [http] = Object.values(WithStatus.safeParse(codexErrorInfo).data ?? {});
  return http ? failureForStatus(http.httpStatusCode) : (BY_NAME.get(codexErrorInfo) ?? 'other');
}

export function retryReason(error: TurnError): string {
  return explainRetry(classify(error), error.additionalDetails ?? error.message);
}

/** For a turn that is no longer in progress. */
export function outcomeOf({ status, error }: Turn): TurnOutcome {
  if (status === 'completed' || status === 'interrupted') return { status };
  const failure = error ? classify(error) : 'other';
  return failedOutcome(failure, error?.message ?? '', HOW_TO_LOG_IN);
}

export function isTierRefusal(outcome: TurnOutcome): boolean {
  return outcome.status === 'failed' && /service.tier|flex/i.test(outcome.reason);
}

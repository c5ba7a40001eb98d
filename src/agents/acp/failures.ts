/** The protocol has a code for a missing login. Any other failure of the model can only be told by its words. */
import { z } from 'zod';
import { describeError } from '../../model/problem.ts';
import type { TurnOutcome } from '../contract.ts';
import { refusalIn, withoutJson } from '../failure-words.ts';
import { failedOutcome, type ModelFailure } from '../model-failure.ts';
import { ErrorReply } from './peer.ts';
import { ERROR_CODES, type Greeting } from './protocol.ts';

const BY_WORDS: [RegExp, ModelFailure][] = [
  [/context.?(length|window|overflow)|prompt is too long/i, 'out-of-context'],
  [/\b401\b|unauthori[sz]ed|authentication|api.?key/i, 'logged-out'],
  [/\b429\b|rate.?limit|too many requests/i, 'rate-limited'],
  [/\b5(0[0-4]|29)\b|overloaded|server.?error/i, 'server-error'],
  [/ECONN|ENOTFOUND|ETIMEDOUT|(cannot|unable to) connect|fetch failed/i, 'unreachable'],
];

export const STOPS = new Map<string, TurnOutcome>([
  ['end_turn', { status: 'completed' }],
  ['cancelled', { status: 'interrupted' }],
  ['max_tokens', failedOutcome('output-limit', '', '')],
  ['refusal', failedOutcome('policy', 'the model will not remember this turn', '')],
  [
    'max_turn_requests',
    {
      status: 'failed',
      reason: "The turn reached the agent's limit of model calls. Send a message to go on.",
    },
  ],
]);

export function outcomeOfStop(stopReason: string): TurnOutcome {
  const reason = `The turn ended early (${stopReason}). Send a message to go on.`;
  return STOPS.get(stopReason) ?? { status: 'failed', reason };
}

const Details = z.object({ details: z.string() });

export function outcomeOfError(error: unknown, howToLogIn: string): TurnOutcome {
  const detail = explain(error);
  if (!(error instanceof ErrorReply)) return { status: 'failed', reason: detail };
  if (error.code === ERROR_CODES.authRequired)
    return failedOutcome('logged-out', withoutJson(detail), howToLogIn);
  // Some agents give the model's HTTP status as the code.
  const status = error.code > 0 ? error.code : '';
  return outcomeOfWords(detail, howToLogIn, `${status} ${JSON.stringify(error.data) ?? ''}`);
}

export function outcomeOfWords(detail: string, howToLogIn: string, unshown = ''): TurnOutcome {
  const words = `${detail} ${unshown}`;
  const failure = refusalIn(words) ?? BY_WORDS.find(([pattern]) => pattern.test(words))?.[1] ?? 'other';
  return failedOutcome(failure, withoutJson(detail), howToLogIn);
}

/** The message is often only the name of the code, and the cause is in the data. */
export function explain(error: unknown): string {
  const message = describeError(error);
  const details = error instanceof ErrorReply ? Details.safeParse(error.data).data?.details : undefined;
  const whole = details && !message.includes(details) ? `${message}: ${details}` : message;
  return whole.replace(/^Internal error: /, '');
}

/** These errors turn a call away at the door. After any other, the agent may have kept the message. */
export function wasTurnedAway(error: unknown): boolean {
  return error instanceof ErrorReply && Object.values(ERROR_CODES).includes(error.code);
}

export function isModelsFailure(outcome: TurnOutcome): boolean {
  return outcome.status === 'failed' && outcome.cause !== undefined && outcome.cause !== 'other';
}

export function howToLogIn(name: string, { authMethods: [method] }: Greeting): string {
  const hint = method ? ` (${method.description ?? method.name})` : '';
  return `Log in with ${name} itself${hint}, then send a message.`;
}

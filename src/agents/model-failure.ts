/** The words for a model's failures, so that they read the same on every agent. */
import type { FailureCause } from '../model/turn.ts';
import type { TurnOutcome } from './contract.ts';

export type ModelFailure = Exclude<FailureCause, 'agent-lost' | 'watchdog' | 'silent'>;

export function failureForStatus(status: number | null | undefined): ModelFailure {
  if (!status) return 'unreachable';
  if (status === 401) return 'logged-out';
  if (status === 429) return 'rate-limited';
  return status >= 500 ? 'server-error' : 'other';
}

const CAUSES: Record<ModelFailure, string> = {
  'logged-out': 'The login is missing or was refused',
  'rate-limited': 'The model is rate-limited',
  'usage-limit': 'The usage limit is reached',
  'spend-limit': "The account's spending limit or credit is used up",
  'out-of-context': 'The context is full',
  'output-limit': 'The answer was cut off at the most tokens that the model may write',
  policy: 'The provider refused this under its usage policy',
  'unknown-model': 'The model does not exist, or this account may not use it',
  'server-error': "The model's server failed",
  unreachable: 'The model cannot be reached',
  other: 'The turn failed',
};

function cause(failure: ModelFailure, detail: string): string {
  const said = detail.replace(/\s+/g, ' ').trim().slice(0, 300).replace(/\.$/, '');
  return said ? `${CAUSES[failure]} (${said}).` : `${CAUSES[failure]}.`;
}

/** `howToLogIn` is the agent's own next step for a refused login. */
export function failedOutcome(failure: ModelFailure, detail: string, howToLogIn: string): TurnOutcome {
  const advice: Record<ModelFailure, string> = {
    'logged-out': howToLogIn,
    'rate-limited': 'Wait a little, then send a message to go on.',
    // The supervisor adds it, as it depends on the reset time and the config.
    'usage-limit': '',
    'spend-limit': 'Raise the limit or add credit with the provider, or hand the work off.',
    'out-of-context': 'Compact the session, or start a new one.',
    'output-limit': 'Tell it to go on in smaller steps.',
    policy: 'Sending it again will not help. Reword it, or use another model.',
    'unknown-model': 'Choose another with `reeve set SESSION --model`, then retry.',
    'server-error': 'Send a message to try again.',
    unreachable: 'Check the network, then send a message to try again.',
    other: 'Send a message to try again.',
  };
  const reason = `${cause(failure, detail)} ${advice[failure]}`.trimEnd();
  return { status: 'failed', reason, cause: failure, needsRestart: failure === 'logged-out' };
}

export function explainRetry(failure: ModelFailure, detail: string): string {
  return `${cause(failure === 'other' ? 'server-error' : failure, detail)} Wait, or interrupt to give up.`;
}

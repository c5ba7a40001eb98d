import { Problem } from '../../model/problem.ts';
import { hasUncertainMessage, retryFailedTurn } from './go-on.ts';
import { resume } from './link.ts';
import type { Step } from './step.ts';

export function retry(step: Step): void {
  const { name, failure, turn } = step.session;
  if (!failure) throw new Problem('conflict', `${name} has not failed, so there is nothing to retry.`);
  if (turn)
    throw new Problem('conflict', `The turn of ${name} may still be running. Stop the session first.`);
  if (hasUncertainMessage(step)) {
    throw new Problem(
      'conflict',
      'A message may or may not have reached the agent. Send it again or remove it first.',
    );
  }
  retryFailedTurn(step);
  resume(step);
}

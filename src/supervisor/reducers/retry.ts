import { Problem } from '../../model/problem.ts';
import { resume } from './link.ts';
import { queueMessage, releaseMessage } from './outbox.ts';
import type { Step } from './step.ts';

const GO_ON =
  'Your last turn ended before it was finished. Look at what is done already, and go on from there.';

/** A message that the agent never had is sent again, and otherwise it is told to go on. */
export function retry(step: Step): void {
  const { name, failure } = step.session;
  if (!failure) throw new Problem('conflict', `${name} has not failed, so there is nothing to retry.`);
  if (step.outbox.some(({ delivery }) => delivery === 'uncertain')) {
    throw new Problem(
      'conflict',
      'A message may or may not have reached the agent. Send it again or remove it first.',
    );
  }
  const refused = step.outbox.filter(({ delivery }) => delivery === 'failed');
  for (const { id } of refused) releaseMessage(step, id);
  if (refused.length === 0)
    queueMessage(step, { id: step.around.newId(), text: GO_ON, mode: 'steer', from: 'watchdog' });
  resume(step);
}

import type { Session } from '../../model/session.ts';
import { call, type Effect, notify } from '../core/change.ts';
import { stoppedLanding } from './summary.ts';

/** Only a conflict or a failed check is the agent's to mend. */
export function canHandBack(session: Session | undefined): boolean {
  const outcome = session && stoppedLanding(session)?.result.outcome;
  return outcome === 'conflict' || outcome === 'check-failed';
}

/** It is tried once more as it was asked for, so that the agent gets evidence about the target as that is now. */
export function handBack({ id, name, landing }: Session): Effect {
  return call(
    'land/start',
    { session: id, wishes: { ...landing?.wishes, handBack: true } },
    { done: () => notify('done', `Handing ${name} back. It lands once it is mended.`) },
  );
}

import { Problem } from '../../model/problem.ts';
import type { LiveSession } from '../runtime/live-session.ts';

/** Before a goal starts or goes on, since the person may be gone by the time that a hook is missed. */
export function checkHooks(live: LiveSession): void {
  const { session } = live.record;
  if (session.elsewhere?.how !== 'hooks') return;
  const { agent, profileName } = live.services.catalog.choiceOf(session);
  if (!agent.hooks?.areTooOldForGoals(live.environment())) return;
  const install = `reeve hooks install${profileName ? ` --agent ${profileName}` : ''}`;
  throw new Problem(
    'conflict',
    `The hooks of an earlier Reeve cannot wake and stop ${session.name}. Run \`${install}\`, and try again.`,
  );
}

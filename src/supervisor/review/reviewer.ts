import { Problem } from '../../model/problem.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Helper } from '../runtime/side-call.ts';

/** Throws a `Problem` for an agent or profile that is unknown, is not installed, or cannot be made read-only. */
export function reviewerNamed(name: string, live: LiveSession): Helper {
  const choice = live.services.catalog.choose(name, live.environment());
  const { agent, defaults } = choice;
  if (agent.capabilities.enforcement === 'none')
    throw new Problem(
      'usage',
      `Reeve cannot make ${agent.name} read-only. Name another agent as the reviewer.`,
    );
  const installation = installationOf(choice, live.environmentForOthers());
  agent.locate(installation);
  return { agent, ...installation, model: defaults.model };
}

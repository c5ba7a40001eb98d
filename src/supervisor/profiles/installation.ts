/** What a session stores of its environment: the PATH and the home that lead back to its conversation. */
import type { Agent, Installation } from '../../agents/contract.ts';
import type { Session } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';

export function canLocate(agent: Agent, installation: Installation): boolean {
  try {
    return Boolean(agent.locate(installation));
  } catch {
    return false;
  }
}

/** If the agent has moved, as after an upgrade, the session takes on a PATH that finds it. */
export function storedEnvironment(
  session: Session,
  agent: Agent,
  installation: Installation,
  PATH: string | undefined,
): Environment {
  if (PATH === undefined || canLocate(agent, installation)) return session.environment;
  const isFound = canLocate(agent, { ...installation, environment: { ...installation.environment, PATH } });
  return isFound ? { ...session.environment, PATH } : session.environment;
}

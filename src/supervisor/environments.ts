/** Which environment an agent is started with. */
import type { Agent, Installation } from '../agents/contract.ts';
import type { Session } from '../model/session.ts';
import { type Environment, pick } from '../system/environment.ts';

export function canLocate(agent: Agent, installation: Installation): boolean {
  try {
    return Boolean(agent.locate(installation));
  } catch {
    return false;
  }
}

/** The client's, but for the home and PATH where the session began: those lead back to its conversation. */
export function environmentFor(session: Session, agent: Agent, client: Environment): Environment {
  const others = Object.keys(client).filter((name) => !agent.homeVariables.includes(name));
  return { ...pick(client, others), ...session.environment, REEVE_SESSION: session.id };
}

/** What to store. If the agent has moved, as after an upgrade, the session takes on a PATH that finds it. */
export function storedEnvironment(session: Session, agent: Agent, client: Installation): Environment {
  const asStored = { ...client, environment: environmentFor(session, agent, client.environment) };
  const hasMoved = !canLocate(agent, asStored) && canLocate(agent, client);
  return hasMoved ? { ...session.environment, ...pick(client.environment, ['PATH']) } : session.environment;
}

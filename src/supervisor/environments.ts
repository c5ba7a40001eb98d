/** Which environment an agent is started with. */
import type { Agent } from '../agents/contract.ts';
import type { Session } from '../model/session.ts';
import { type Environment, pick } from '../system/environment.ts';
import type { Step } from './reducers/step.ts';

export function canLocate(agent: Agent, environment: Environment): boolean {
  try {
    return Boolean(agent.locate(environment));
  } catch {
    return false;
  }
}

/** The client's, but for the home and PATH where the session began: those lead back to its conversation. */
export function environmentFor(session: Session, agent: Agent, client: Environment): Environment {
  const others = Object.keys(client).filter((name) => !agent.homeVariables.includes(name));
  return { ...pick(client, others), ...session.environment };
}

/** If the agent has moved, as after an upgrade, the session takes on the PATH of a client that finds it. */
export function followAgent(step: Step, agent: Agent, client: Environment): void {
  const { session } = step;
  if (session.link === 'open' || session.link === 'opening') return;
  if (canLocate(agent, environmentFor(session, agent, client)) || !canLocate(agent, client)) return;
  step.update({ environment: { ...session.environment, ...pick(client, ['PATH']) } });
}

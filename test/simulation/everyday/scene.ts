import type { Session } from '../../../src/model/session.ts';
import type { Random } from '../../rig/random.ts';
import type { Machine } from '../machine.ts';
import type { Call, Person } from '../person.ts';
import type { Promises } from '../promises.ts';

export interface Scene {
  machine: Machine;
  person: Person;
  promises: Promises;
  random: Random;
  note(text: string): void;
}

export function sessionOf({ machine }: Scene, id: unknown): Session | undefined {
  return machine.supervisor.sessions().find((session) => session.id === id);
}

/** The person's records go by name, which they choose before the session has an id. */
export const nameOf = (scene: Scene, id: unknown) => sessionOf(scene, id)?.name ?? '';

/** Of a call that makes a session: its name, and the id of the one from which it is made, if any. */
export function creationIn({ method, params }: Call): { name: string; origin?: string } | undefined {
  if (method !== 'session/create' && method !== 'session/fork') return undefined;
  const origin = params.continues ?? params.session;
  return { name: String(params.name), ...(typeof origin === 'string' && { origin }) };
}

/** Whether the supervisor has heard all that this agent has said, and could record it. */
export function isHeard({ machine }: Scene, session: string): boolean {
  const line = machine.lines.get(session);
  return Boolean(line?.isConnected && line.isQuiet) && !machine.isBehind;
}

/** Who calls, and who may. */
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';

export type Identity =
  | { type: 'person' }
  /** An agent, or what it has started. The id is its own word, and need not be a session of this supervisor. */
  | { type: 'session'; session: string }
  /** An agent that names no session, as one on another machine or behind `reeve proxy`. */
  | { type: 'agent' };

/** Who may call a method. */
export type Callers = 'anyone' | 'person';

export function identityIn({ REEVE_AGENT, REEVE_SESSION }: Environment): Identity {
  if (!REEVE_AGENT) return { type: 'person' };
  return REEVE_SESSION ? { type: 'session', session: REEVE_SESSION } : { type: 'agent' };
}

export function checkAllowed(identity: Identity, callers: Callers): void {
  if (callers === 'anyone' || identity.type === 'person') return;
  throw new Problem(
    'failed',
    'REEVE_AGENT is set: an agent may read from Reeve but not act through it. Ask the person.',
  );
}

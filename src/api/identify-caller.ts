/** Node cannot ask a socket for its peer, so this goes by what a client says, and by what /proc says of that. */
import type { Environment } from '../system/environment.ts';
import { findProcess, hasProc, variablesOf } from '../system/process-table.ts';
import { type Identity, identityIn } from './identity.ts';

/** Whether a `REEVE_PROCESS` is that of one of this supervisor's agents. */
export type IsOwnMark = (mark: string) => boolean;

/**
 * A process can drop its own variables, but not those that its ancestors started with. Only this supervisor's
 * agents count among those, so that one may still start a Reeve with another home and be the person there.
 */
export function identify(
  { environment = {}, pid }: { environment?: Environment; pid?: number },
  isOwnMark: IsOwnMark,
): Identity {
  const agents = lineageOf(pid).filter(({ REEVE_PROCESS: mark }) => mark && isOwnMark(mark));
  if (agents.length === 0) return identityIn(environment);
  // The eldest was given its session by Reeve. A server that sessions share has none.
  const session = [environment, ...agents].findLast(({ REEVE_SESSION }) => REEVE_SESSION)?.REEVE_SESSION;
  return session ? { type: 'session', session } : { type: 'agent' };
}

/** The variables of a process and its ancestors, below the supervisor, which an agent may have started. */
function lineageOf(pid: number | undefined): Environment[] {
  // With `ps`, this would hold up the supervisor at every connection.
  if (!pid || pid === process.pid || !hasProc) return [];
  return [variablesOf(pid), ...lineageOf(findProcess(pid)?.parent)];
}

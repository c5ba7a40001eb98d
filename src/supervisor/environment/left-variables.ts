/** Reeve 0.1 can hand over no variables, so those of its sessions are taken from the processes of their agents. */
import { isDeepStrictEqual } from 'node:util';
import type { Agent, ByProcess } from '../../agents/contract.ts';
import type { Session } from '../../model/session.ts';
import { isLinked } from '../../model/session.ts';
import { type Environment, omit } from '../../system/environment.ts';
import { projectVariables } from '../../system/session-variables.ts';
import { placeOf } from './environments.ts';

const PROCESS_MARKS = ['REEVE_AGENT', 'REEVE_PROCESS'];

/** By session. One is left out where that would be a guess. */
export function variablesLeft(
  sessions: Session[],
  agentOf: (session: Session) => Agent,
  byProcess: ByProcess,
): Record<string, Environment> {
  const claims = sessions
    .filter(({ link, elsewhere }) => isLinked(link) && !elsewhere)
    .flatMap((session) =>
      Object.entries(agentOf(session).variablesLeftBy?.(session, byProcess) ?? {}).map(
        ([key, variables]) => ({
          session,
          key,
          variables: omit(variables, PROCESS_MARKS),
          isFromItsProject: placeOf(variables, session) === 'its-project',
        }),
      ),
    );
  const found = sessions.flatMap((session) => {
    const own = claims.filter((claim) => claim.session === session);
    const fromItsProject = own.filter(({ isFromItsProject }) => isFromItsProject);
    // A server has the variables of whoever started it, which are not for the sessions of other projects.
    const unowned = own.filter(
      ({ key }) => !claims.some((other) => other.key === key && other.isFromItsProject),
    );
    const [first, ...others] = (fromItsProject.length > 0 ? fromItsProject : unowned).map(
      ({ variables }) => variables,
    );
    if (!first) return [];
    const isClear = others.every((other) =>
      isDeepStrictEqual(projectVariables(other), projectVariables(first)),
    );
    return isClear ? [[session.id, first] as const] : [];
  });
  return Object.fromEntries(found);
}

/** The two ways in which an adapter finds a session among the processes that Reeve 0.1 has left. */
import { omit } from '../system/environment.ts';
import type { ByProcess, LeftSession } from './contract.ts';

/** For an agent that has a process for each session. */
export function ownProcess(key: string, byProcess: ByProcess, added: string[]): ByProcess {
  const variables = byProcess[key];
  return variables ? { [key]: omit(variables, added) } : {};
}

/** For an agent with servers, which all sessions of one home and one PATH could share. */
export function serversOfHome(
  program: string,
  homeVariables: string[],
  { environment }: LeftSession,
  byProcess: ByProcess,
): ByProcess {
  const fitting = Object.entries(byProcess).filter(
    ([key, variables]) =>
      key.startsWith(`${program}-`) &&
      ['PATH', ...homeVariables].every((name) => variables[name] === environment[name]),
  );
  return Object.fromEntries(fitting);
}

/** Whether a new session is sandboxed. It is fixed at the start, so that a change of the config leaves those at work alone. */
import type { AgentReport } from '../../model/agent.ts';
import { canConfine } from '../../model/capabilities.ts';
import type { Settings } from '../../model/session.ts';
import { refuseWithoutSandbox, sandboxFault } from '../../sandbox/probe.ts';
import type { Environment } from '../../system/environment.ts';
import type { Choice } from './choice.ts';

export function sandboxChoice(
  { agent, defaults }: Choice,
  configured: boolean | undefined,
): AgentReport['sandboxChoice'] {
  if (!canConfine(agent.capabilities)) return 'none';
  if (defaults.access === 'full') return 'off';
  if (agent.capabilities.enforcement === 'sandbox') return 'always';
  const wanted = defaults.sandbox ?? configured;
  if (wanted === undefined) return 'unset';
  return wanted ? 'on' : 'off';
}

interface Defaults {
  /** `sessions.sandbox` in config.toml. */
  configured: boolean | undefined;
  /** The caller would have one wherever it works. */
  isPreferred: boolean;
}

/**
 * Rejects if one is asked for that does not work here. The defaults are for all agents, so they pass over one that
 * has no sandbox, and a session with full access.
 */
export async function settleSandbox(
  { agent: { capabilities }, defaults }: Choice,
  own: Settings,
  { configured, isPreferred }: Defaults,
  environment: Environment,
): Promise<Settings> {
  const { sandbox, access } = { ...defaults, ...own };
  if (access === 'full' || !canConfine(capabilities)) return own;
  const works = async () => !capabilities.optionalSandbox || (await sandboxFault(environment)) === null;
  if (!(sandbox ?? configured ?? (isPreferred && (await works())))) return own;
  if (capabilities.optionalSandbox) await refuseWithoutSandbox(environment);
  return { ...own, sandbox: true };
}

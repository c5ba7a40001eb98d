import { createCodex } from './codex/agent.ts';
import type { Agent, AgentHost } from './contract.ts';

/** The first that is installed is the default for new sessions. */
export function createAgents(host: AgentHost): Agent[] {
  return [createCodex(host)];
}

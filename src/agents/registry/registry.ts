import { createAcp } from '../acp/agent.ts';
import { createClaude } from '../claude/agent.ts';
import { createCodex } from '../codex/agent.ts';
import type { AcpDefinition, Agent, AgentHost } from '../contract.ts';
import { createOpenCode } from '../opencode/agent.ts';

const CREATORS = { codex: createCodex, claude: createClaude, opencode: createOpenCode };

export const BUILT_IN_AGENTS = Object.keys(CREATORS);

/** Gives all agents, for the ACP agents that the config names now. The first that is installed is the default. */
export function createRegistry(host: AgentHost): (acp: Record<string, AcpDefinition>) => Agent[] {
  const builtIn = Object.values(CREATORS).map((create) => create(host));
  return (acp) => {
    const named = Object.entries(acp).filter(([name]) => !builtIn.some((agent) => agent.name === name));
    return [...builtIn, ...named.map(([name, definition]) => createAcp(name, definition, host))];
  };
}

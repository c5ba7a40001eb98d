import { createAcp } from './acp/agent.ts';
import { createClaude } from './claude/agent.ts';
import { createCodex } from './codex/agent.ts';
import type { AcpDefinition, Agent, AgentHost } from './contract.ts';
import { createOpenCode } from './opencode/agent.ts';

/** Gives all agents, for the ACP agents that the config names now. The first that is installed is the default. */
export function createRegistry(host: AgentHost): (acp: Record<string, AcpDefinition>) => Agent[] {
  const builtIn = [createCodex(host), createClaude(host), createOpenCode(host)];
  return (acp) => {
    const named = Object.entries(acp).filter(([name]) => !builtIn.some((agent) => agent.name === name));
    return [...builtIn, ...named.map(([name, definition]) => createAcp(name, definition, host))];
  };
}

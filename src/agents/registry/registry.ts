import { createAcp } from '../acp/agent.ts';
import { createPresetAgent } from '../acp/presets/agent.ts';
import { KNOWN_DIALECTS } from '../acp/presets/known-dialects.ts';
import { PRESETS } from '../acp/presets/presets.ts';
import { createClaude } from '../claude/agent.ts';
import { createCodex } from '../codex/agent.ts';
import type { AcpDefinition, Agent, AgentHost } from '../contract.ts';
import { createOpenCode } from './opencode.ts';

const CREATORS = { codex: createCodex, claude: createClaude, opencode: createOpenCode };

export const BUILT_IN_AGENTS = [...Object.keys(CREATORS), ...PRESETS.map(({ program }) => program.command)];

/** Gives all agents, for the ACP agents that the config names now. The first that is installed is the default. */
export function createRegistry(host: AgentHost): (acp: Record<string, AcpDefinition>) => Agent[] {
  const builtIn = Object.values(CREATORS).map((create) => create(host));
  const presets = PRESETS.map((preset) => createPresetAgent(preset, host));
  return (acp) => {
    const named = Object.entries(acp).filter(([name]) => !builtIn.some((agent) => agent.name === name));
    const configured = named.map(([name, definition]) => createAcp(name, definition, host, KNOWN_DIALECTS));
    // Presets come last, so that installing one changes nobody's default.
    return [...builtIn, ...configured, ...presets.filter(({ name }) => !Object.hasOwn(acp, name))];
  };
}

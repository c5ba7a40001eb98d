import { byVersion } from '../by-version.ts';
import type { Agent, AgentHost } from '../contract.ts';
import { createVersion1 } from '../opencode/agent.ts';
import { createVersion2 } from '../opencode/v2/agent.ts';

const PACKAGES = ['opencode-ai', '@opencode/cli'];

export function createOpenCode(host: AgentHost): Agent {
  const first = createVersion1(host);
  return byVersion([first, createVersion2(first.agent, host)], PACKAGES);
}

import type { AgentEvent } from '../../agents/contract.ts';
import type { Step } from './step.ts';

export type McpFailed = Extract<AgentEvent, { type: 'mcp-failed' }>;

/** `found` is what came of trying the server again. It takes the place of the first notice. */
export function noteMcpFailure(step: Step, { server, cause }: McpFailed, found?: string): void {
  const fact = `The MCP server ${server} did not start${cause ? ` (${cause})` : ''}, so its tools are missing.`;
  const more = found
    ? `Tried again, ${found.replace(/\.$/, '')}.`
    : '`reeve doctor` in this directory tries your own servers.';
  step.notice('warning', `${fact} ${more}`, `warning:mcp:${server}`);
}

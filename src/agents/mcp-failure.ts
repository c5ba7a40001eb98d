import type { AgentEvent } from './contract.ts';

/** An MCP server that an agent could not start or reach. */
export function mcpFailure(server: string, cause: string | null | undefined): AgentEvent {
  return { type: 'mcp-failed', server, cause: mcpCause(cause) };
}

/** Fit to be stored and shown: an address may carry a token. */
export function mcpCause(cause: string | null | undefined): string {
  return (cause ?? '')
    .replace(/(\w+:\/\/)(?:[^\s/@]*@)?([^\s/?#)]+)[^\s)]*/g, '$1$2')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300)
    .replace(/\.$/, '');
}

import type { AgentEvent } from './contract.ts';

/** An MCP server that an agent could not start or reach, with a cause that is fit to be stored. */
export function mcpFailure(server: string, cause: string | null | undefined): AgentEvent {
  // An address may carry a token.
  const said = (cause ?? '')
    .replace(/(\w+:\/\/)(?:[^\s/@]*@)?([^\s/?#)]+)[^\s)]*/g, '$1$2')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300)
    .replace(/\.$/, '');
  return { type: 'mcp-failed', server, cause: said };
}

import type { AgentEvent } from './contract.ts';

/** The warning about an MCP server that an agent could not start or reach, in the same words on every agent. */
export function mcpFailure(server: string, cause: string | null | undefined): AgentEvent {
  // An address may carry a token.
  const said = (cause ?? '')
    .replace(/(\w+:\/\/)(?:[^\s/@]*@)?([^\s/?#)]+)[^\s)]*/g, '$1$2')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300)
    .replace(/\.$/, '');
  return {
    type: 'warning',
    text: `The MCP server ${server} did not start${said ? ` (${said})` : ''}, so its tools are missing. \`reeve doctor\` in this directory tries your servers, and shows what they say.`,
  };
}

/** Over ACP, Copilot drops every MCP server that is a program, so those go on its command line. */
import { Problem } from '../../../model/problem.ts';
import type { Profile } from '../../../model/profile.ts';

export function mcpArguments({ mcp = {}, delegates }: Profile): string[] {
  if (delegates) throw new Problem('failed', 'copilot cannot delegate. Leave out --delegate.');
  const servers = Object.entries(mcp).flatMap(([name, server]) => {
    if ('url' in server) return [];
    // Anyone can read a command line, and variables often hold secrets.
    if (Object.keys(server.env).length > 0) {
      const advice = 'Add it with `copilot mcp add` instead, and remove it from the profile.';
      throw new Problem('failed', `copilot cannot be given the MCP server ${name} with \`env\`. ${advice}`);
    }
    return [[name, { type: 'local', command: server.command, args: server.args, tools: ['*'] }]];
  });
  if (servers.length === 0) return [];
  return ['--additional-mcp-config', JSON.stringify({ mcpServers: Object.fromEntries(servers) })];
}

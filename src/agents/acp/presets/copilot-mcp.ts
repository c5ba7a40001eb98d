/**
 * Over ACP, Copilot drops every MCP server that is a program, so those go on its command line. Anyone can read that,
 * so it only names variables of Copilot's, which hold the values of `env` and are kept from its commands.
 */
import type { Profile } from '../../../model/profile.ts';

export function mcpPrograms({ mcp = {} }: Profile): { args: string[]; env: Record<string, string> } {
  const secrets: Record<string, string> = {};
  function refer(value: string): string {
    if (!value) return value;
    const name = `REEVE_MCP_VALUE_${Object.keys(secrets).length}`;
    secrets[name] = value;
    return `\${${name}}`;
  }

  const servers = Object.entries(mcp).flatMap(([name, server]) => {
    if ('url' in server) return [];
    const env = Object.fromEntries(Object.entries(server.env).map(([key, value]) => [key, refer(value)]));
    return [[name, { type: 'local', command: server.command, args: server.args, env, tools: ['*'] }]];
  });
  if (servers.length === 0) return { args: [], env: {} };
  const args = ['--additional-mcp-config', JSON.stringify({ mcpServers: Object.fromEntries(servers) })];
  const names = Object.keys(secrets).join();
  return { args: names ? [...args, `--secret-env-vars=${names}`] : args, env: secrets };
}

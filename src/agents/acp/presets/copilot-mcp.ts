/**
 * Over ACP, Copilot drops every MCP server that is a program, so it gets those in a file. Their variables often hold
 * secrets: anyone can read a command line, and the model's commands would inherit Copilot's own variables.
 */
import { writeFileSync } from 'node:fs';
import type { StartContext } from './preset.ts';

export function mcpArguments({ session, secretsFile }: StartContext): string[] {
  const servers = Object.entries(session.profile.mcp ?? {}).flatMap(([name, server]) => {
    if ('url' in server) return [];
    const { command, args, env } = server;
    return [[name, { type: 'local', command, args, env, tools: ['*'] }]];
  });
  if (servers.length === 0) return [];
  writeFileSync(secretsFile, JSON.stringify({ mcpServers: Object.fromEntries(servers) }), { mode: 0o600 });
  return ['--additional-mcp-config', `@${secretsFile}`];
}

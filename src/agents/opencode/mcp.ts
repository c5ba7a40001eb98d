/** OpenCode's MCP servers: which the person has, and which have failed. */
import { z } from 'zod';
import type { McpServer } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import type { AgentEvent } from '../contract.ts';
import { mcpFailure } from '../mcp-failure.ts';
import type { Api } from './api.ts';
import { filledIn, ownConfig } from './config-files.ts';
import { isSwitchedOff, mcpServersIn } from './layers.ts';

const Variables = z.record(z.string(), z.string()).default({});

const Entry = z.union([
  z.object({ url: z.string(), headers: Variables }),
  z
    .object({ command: z.tuple([z.string()], z.string()), environment: Variables })
    .transform(({ command: [command, ...args], environment }) => ({ command, args, env: environment })),
]);

const Statuses = z.record(z.string(), z.object({ status: z.string(), error: z.string().optional() }));

export function ownMcpServers(environment: Environment): Record<string, McpServer> {
  const entries = Object.entries(mcpServersIn(filledIn(ownConfig(environment), environment)));
  return Object.fromEntries(
    entries.flatMap(([name, entry]) => {
      const server = !isSwitchedOff(entry) && Entry.safeParse(entry).data;
      return server ? [[name, server]] : [];
    }),
  );
}

/** Settles once all of the directory's servers have started or failed. */
export async function mcpFailures(api: Api): Promise<AgentEvent[]> {
  const statuses = await api.read(Statuses, (client) => client.mcp.status());
  return Object.entries(statuses)
    .filter(([, { status }]) => status !== 'connected' && status !== 'disabled')
    .map(([name, { status, error }]) =>
      mcpFailure(
        name,
        status === 'needs_auth' ? `it needs a login: run \`opencode mcp auth ${name}\`` : (error ?? status),
      ),
    );
}

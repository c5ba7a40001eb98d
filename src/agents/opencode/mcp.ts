/** OpenCode's MCP servers: which the person has, and which have failed. */
import { z } from 'zod';
import type { McpStatus } from '../../model/agent.ts';
import type { McpServer } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import type { AgentEvent } from '../contract.ts';
import { mcpCause, mcpFailure } from '../mcp-failure.ts';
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
export async function mcpStatus(api: Api): Promise<McpStatus[]> {
  const statuses = await api.read(Statuses, (client) => client.mcp.status());
  return Object.entries(statuses).map(([name, status]) => statusOf(name, status));
}

export function statusOf(name: string, { status, error }: { status: string; error?: string }): McpStatus {
  if (status === 'connected') return { name, state: 'connected' };
  if (status === 'disabled') return { name, state: 'off' };
  return status === 'needs_auth'
    ? { name, state: 'needs-login', cause: `it needs a login: run \`opencode mcp auth ${name}\`` }
    : { name, state: 'failed', cause: mcpCause(error ?? status) };
}

export async function mcpFailures(api: Api): Promise<AgentEvent[]> {
  return failuresAmong(await mcpStatus(api));
}

export function failuresAmong(statuses: McpStatus[]): AgentEvent[] {
  return statuses.flatMap(({ name, cause }) => (cause === undefined ? [] : [mcpFailure(name, cause)]));
}

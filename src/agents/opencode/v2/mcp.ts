import { z } from 'zod';
import type { McpStatus } from '../../../model/agent.ts';
import type { AgentEvent } from '../../contract.ts';
import { failuresAmong, statusOf } from '../mcp.ts';
import type { Api } from './api.ts';

const Servers = z.array(
  z.object({ name: z.string(), status: z.object({ status: z.string(), error: z.string().optional() }) }),
);

export async function mcpStatus(api: Api): Promise<McpStatus[]> {
  const servers = await api.read(Servers, '/mcp');
  return servers.map(({ name, status }) =>
    status.status === 'pending' ? { name, state: 'starting' } : statusOf(name, status),
  );
}

export async function mcpFailures(api: Api): Promise<AgentEvent[]> {
  return failuresAmong(await mcpStatus(api));
}

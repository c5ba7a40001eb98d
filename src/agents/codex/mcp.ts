/** How a thread's MCP servers stand. Asking with `mcpServerStatus/list` would start each of them once more. */
import type { McpStatus } from '../../model/agent.ts';
import { mcpCause } from '../mcp-failure.ts';
import { type Table, tableAt } from './config/tables.ts';
import type { Notification } from './protocol.ts';

const PREAMBLE = /^MCP client for `.*?` failed to start: (MCP startup failed: )?/;
const EXIT = /connection closed|broken pipe|transport closed/i;

const STATES: Record<string, McpStatus['state']> = {
  starting: 'starting',
  ready: 'connected',
  failed: 'failed',
  cancelled: 'off',
};

export class McpReports {
  private readonly heard = new Map<string, McpStatus>();

  observe({ method, params }: Notification): void {
    if (method !== 'mcpServer/startupStatus/updated') return;
    const { name, status, error } = params;
    this.heard.set(name, { name, state: STATES[status] ?? 'unreported', cause: mcpCause(plainCause(error)) });
  }

  /** Codex says nothing of one whose tools it knows from another thread, nor of any in a thread that was loaded already. */
  status(config: Table): McpStatus[] {
    const servers = tableAt(config, 'mcp_servers');
    const silent = Object.keys(servers)
      .filter((name) => !this.heard.has(name))
      .map(
        (name): McpStatus =>
          tableAt(servers, name).enabled === false
            ? { name, state: 'off' }
            : { name, state: 'unreported', cause: 'Codex may start it only when it is first used' },
      );
    return [...this.heard.values(), ...silent].sort((a, b) => a.name.localeCompare(b.name));
  }
}

export function plainCause(error: string | null | undefined): string {
  const cause = error?.replace(PREAMBLE, '') ?? '';
  return EXIT.test(cause) ? 'it ended before it answered' : cause;
}

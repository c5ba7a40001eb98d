/** MCP servers: the person's own, a profile's, and those that fail. */

import type { McpServerConfig } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { repositoryOf } from '../../git/layout.ts';
import type { McpStatus } from '../../model/agent.ts';
import { DELEGATION_SERVER } from '../../model/delegation-tools.ts';
import type { McpServer, Profile } from '../../model/profile.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import type { Emit, Installation } from '../contract.ts';
import { mapValues } from '../map-values.ts';
import { mcpCause, mcpFailure } from '../mcp-failure.ts';
import { stateFile } from './formats/home.ts';
import type { ClaudeProcess } from './process.ts';
import { Fields, listAt, readSettingsFiles, valueAt } from './settings-files.ts';

const STATUS_POLL_MS = 500;

const Values = z.record(z.string(), z.string()).default({});
const Configured = z.union([
  z.object({ command: z.string(), args: z.array(z.string()).default([]), env: Values }),
  z.object({ url: z.string(), headers: Values }),
]);
const Statuses = z.array(
  z.object({
    name: z.string(),
    status: z.string(),
    error: z.string().optional(),
    scope: z.string().optional(),
    tools: z.array(z.unknown()).optional(),
    config: z.object({ env: Values, headers: Values }).optional(),
  }),
);

export function serversOfProfile({ mcp = {}, delegates }: Profile): Record<string, McpServerConfig> {
  const servers = mapValues(mcp, withTransport);
  const own = delegates && mcp[DELEGATION_SERVER];
  // Otherwise the tools hide behind a search, and the first turn may start without them.
  return own && 'command' in own
    ? { ...servers, [DELEGATION_SERVER]: { ...own, alwaysLoad: true } }
    : servers;
}

function withTransport(server: McpServer): McpServerConfig {
  return 'url' in server ? { type: 'http', ...server } : server;
}

export async function ownServers(
  { environment }: Installation,
  cwd: string,
): Promise<Record<string, McpServer>> {
  const { user, local } = enabledServers(environment, cwd);
  const { user: settings, files } = await readSettingsFiles(cwd, environment);
  const denied = [settings, ...files.map(({ fields }) => fields)]
    .flatMap((fields) => listAt(fields, 'deniedMcpServers'))
    .map((entry) => valueAt(entry, 'serverName'));
  const servers = Object.entries({ ...user, ...local }).flatMap(([name, config]) => {
    const { data } = Configured.safeParse(config);
    return data && !denied.includes(name) ? [[name, expanded(data, environment)] as const] : [];
  });
  return Object.fromEntries(servers);
}

/** Claude Code starts the person's servers for one repository only if it loads the directory's settings. */
export function localServers(environment: Environment, cwd: string): Record<string, McpServerConfig> {
  const servers = Object.entries(enabledServers(environment, cwd).local).flatMap(([name, config]) => {
    const { data } = Configured.safeParse(config);
    if (!data) return [];
    // What Reeve does not read, such as another transport, stays as it is.
    const server = expanded(data, environment);
    return [[name, { ...withTransport(server), ...Fields.parse(config), ...server }] as const];
  });
  return Object.fromEntries(servers);
}

/** By the scopes of `claude mcp add`. What is kept under the main checkout's path holds in its worktrees. */
function enabledServers(environment: Environment, cwd: string): { user: Fields; local: Fields } {
  const state = readJson(stateFile(environment), Fields);
  const project = Fields.safeParse(state?.projects).data?.[repositoryOf(cwd)];
  const disabled = listAt(project, 'disabledMcpServers');
  const enabledIn = (scope: unknown) => {
    const listed = Object.entries(Fields.safeParse(valueAt(scope, 'mcpServers')).data ?? {});
    return Object.fromEntries(listed.filter(([name]) => !disabled.includes(name)));
  };
  return { user: enabledIn(state), local: enabledIn(project) };
}

/** Claude Code fills in `${NAME}` and `${NAME:-default}`. */
function expanded(server: McpServer, environment: Environment): McpServer {
  const fill = (text: string) =>
    text.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (whole, name: string, fallback?: string) => environment[name] ?? fallback ?? whole,
    );
  return 'url' in server
    ? { url: fill(server.url), headers: mapValues(server.headers, fill) }
    : { command: fill(server.command), args: server.args.map(fill), env: mapValues(server.env, fill) };
}

const STATES: Record<string, McpStatus['state']> = {
  connected: 'connected',
  pending: 'starting',
  'needs-auth': 'needs-login',
  disabled: 'off',
};

export async function mcpStatus(claude: ClaudeProcess): Promise<McpStatus[]> {
  const servers = Statuses.parse(await claude.call((query) => query.mcpServerStatus()));
  return servers.map((server) => ({
    name: server.name,
    state: STATES[server.status] ?? 'failed',
    tools: server.tools?.length,
    cause: mcpCause(causeOf(server)),
  }));
}

function causeOf({ status, error, config }: z.infer<typeof Statuses>[number]): string | undefined {
  if (status === 'needs-auth') return 'it wants a login: run `claude`, then /mcp';
  // A server's refusal may quote what it was sent.
  const secrets = Object.values({ ...config?.env, ...config?.headers }).flatMap((value) => value.split(' '));
  return secrets.reduce((text, secret) => (secret.length > 6 ? text?.replaceAll(secret, '…') : text), error);
}

/** No event tells of a failure, so Claude Code is asked until each server has started or failed. */
export class McpPoller {
  private isLooking = false;
  private readonly reported = new Set<string>();

  constructor(
    private readonly clock: Clock,
    private readonly emit: Emit,
  ) {}

  async look(claude: ClaudeProcess): Promise<void> {
    if (this.isLooking) return;
    this.isLooking = true;
    while (await this.reportFailures(claude)) await sleep(this.clock, STATUS_POLL_MS);
    this.isLooking = false;
  }

  /** Whether any is still starting. */
  private async reportFailures(claude: ClaudeProcess): Promise<boolean> {
    const reply = await claude.call((query) => query.mcpServerStatus()).catch(() => null);
    const servers = Statuses.safeParse(reply).data ?? [];
    for (const server of servers) {
      const { name, status, scope } = server;
      // An account lists connectors that its owner never meant to sign in to.
      const needsLogin = status === 'needs-auth' && scope !== 'claudeai';
      if ((status !== 'failed' && !needsLogin) || this.reported.has(name)) continue;
      this.reported.add(name);
      this.emit(mcpFailure(name, causeOf(server)));
    }
    return servers.some(({ status }) => status === 'pending');
  }
}

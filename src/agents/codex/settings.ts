/** Between Reeve's settings, profiles and modes, and those of a Codex thread. */
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Access, Approvals, Mode, Settings } from '../../model/session.ts';
import type { OpenOptions } from '../contract.ts';
import type { ThreadSettings } from './protocol.ts';
import type { Rpc } from './rpc.ts';

export const SANDBOXES: Record<Access, string> = {
  'read-only': 'read-only',
  workspace: 'workspace-write',
  full: 'danger-full-access',
};
const POLICIES: Record<Approvals, string> = { ask: 'on-request', strict: 'untrusted', never: 'never' };

const OwnConfig = z.object({
  config: z.object({
    model: z.string().nullish(),
    model_reasoning_effort: z.string().nullish(),
    approval_policy: z.unknown().optional(),
    mcp_servers: z.record(z.string(), z.unknown()).nullish(),
    sandbox_mode: z.string().nullish(),
    default_permissions: z.string().nullish(),
    sandbox_workspace_write: z
      .object({
        writable_roots: z.array(z.string()).default([]),
        network_access: z.boolean().default(false),
        exclude_tmpdir_env_var: z.boolean().default(false),
        exclude_slash_tmp: z.boolean().default(false),
      })
      .nullish(),
  }),
});

/** Reeve's defaults apply only where both the settings and the person's own config are silent. */
async function resolve(rpc: Rpc, cwd: string, settings: Settings) {
  const { config } = await rpc.read(OwnConfig, 'config/read', { cwd });
  const permissions = settings.access ? undefined : (config.default_permissions ?? undefined);
  const sandbox = settings.access ? SANDBOXES[settings.access] : (config.sandbox_mode ?? SANDBOXES.workspace);
  return {
    config,
    sandbox: permissions ? undefined : sandbox,
    common: {
      permissions,
      model: settings.model ?? config.model ?? undefined,
      approvalPolicy: settings.approvals
        ? POLICIES[settings.approvals]
        : (config.approval_policy ?? POLICIES.ask),
      // Otherwise the person's config could have a model approve in their place.
      approvalsReviewer: 'user',
    },
  };
}

/** For `thread/start` and `thread/resume`. */
export async function threadParams(
  rpc: Rpc,
  { cwd, settings, profile, offline }: OpenOptions,
): Promise<object> {
  const { config: own, sandbox, common } = await resolve(rpc, cwd, settings);
  const config = {
    ...Object.fromEntries(
      Object.entries(profile.mcp ?? {}).map(([name, server]) => [`mcp_servers.${name}`, server]),
    ),
    ...forbidding(profile.forbidTools ?? []),
    ...(offline && withoutNetworkTools(Object.keys(own.mcp_servers ?? {}))),
    model_context_window: profile.contextWindow,
  };
  return {
    ...common,
    cwd,
    sandbox,
    config,
    developerInstructions: profile.instructions,
    serviceTier: profile.tier,
  };
}

/** For `thread/settings/update`, which alone can carry all of the settings. */
export async function settingsUpdate(
  rpc: Rpc,
  cwd: string,
  settings: Settings,
  currentModel: string,
): Promise<object> {
  const { config, sandbox, common } = await resolve(rpc, cwd, settings);
  const own = config.sandbox_workspace_write;
  const policies: Record<string, object> = {
    [SANDBOXES['read-only']]: { type: 'readOnly', networkAccess: settings.network ?? false },
    [SANDBOXES.full]: { type: 'dangerFullAccess' },
    [SANDBOXES.workspace]: {
      type: 'workspaceWrite',
      writableRoots: [...(own?.writable_roots ?? []), ...(settings.addDirs ?? [])],
      networkAccess: settings.network ?? own?.network_access ?? false,
      excludeTmpdirEnvVar: own?.exclude_tmpdir_env_var ?? false,
      excludeSlashTmp: own?.exclude_slash_tmp ?? false,
    },
  };
  const model = {
    model: common.model ?? currentModel,
    reasoning_effort: settings.effort ?? config.model_reasoning_effort,
  };
  return {
    ...common,
    sandboxPolicy: sandbox && policies[sandbox],
    collaborationMode: { mode: settings.plan ? 'plan' : 'default', settings: model },
  };
}

const SWITCHES = new Map<string, [string, unknown]>([
  ['shell', ['features.shell_tool', false]],
  ['web_search', ['web_search', 'disabled']],
]);

function forbidding(tools: string[]): Record<string, unknown> {
  const config = new Map<string, unknown>();
  const ofServers = new Map<string, string[]>();
  for (const tool of tools) {
    const builtIn = SWITCHES.get(tool);
    const [, server, name] = /^([^.]+)\.(.+)$/.exec(tool) ?? [];
    if (builtIn) config.set(...builtIn);
    else if (server && name) ofServers.set(server, [...(ofServers.get(server) ?? []), name]);
    else
      throw new Problem(
        'usage',
        `Codex cannot forbid "${tool}". Name shell, web_search, or an MCP tool as SERVER.TOOL.`,
      );
  }
  for (const [server, names] of ofServers) config.set(`mcp_servers.${server}.disabled_tools`, names);
  return Object.fromEntries(config);
}

/** These run outside the sandbox. */
function withoutNetworkTools(servers: string[]): Record<string, unknown> {
  const disabled = servers.map((name) => [`mcp_servers.${name}.enabled`, false]);
  return { ...forbidding(['web_search']), 'features.apps': false, ...Object.fromEntries(disabled) };
}

export function modeOf({
  model,
  effort,
  approvalPolicy,
  sandboxPolicy,
  collaborationMode,
}: ThreadSettings): Mode {
  const { type, networkAccess, writableRoots = [] } = sandboxPolicy;
  return {
    model,
    effort: effort ?? null,
    access: type === 'readOnly' ? 'read-only' : type === 'workspaceWrite' ? 'workspace' : 'full',
    approvals: approvalPolicy === 'never' ? 'never' : approvalPolicy === 'untrusted' ? 'strict' : 'ask',
    network: networkAccess !== false && networkAccess !== 'restricted',
    addDirs: writableRoots,
    plan: collaborationMode?.mode === 'plan',
  };
}

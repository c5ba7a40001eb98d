/** A profile of Reeve's as Codex's config. It adds to the person's own, and lifts none of their limits. */
import { DELEGATION_SERVER } from '../../../model/delegation-tools.ts';
import { Problem } from '../../../model/problem.ts';
import type { McpServer, Profile } from '../../../model/profile.ts';
import { narrow } from './narrowing.ts';
import { isTable, leavesOf, listAt, merge, type Table, tableAt, tableWith, valueAt } from './tables.ts';

const NO_WEB_SEARCH = { web_search: 'disabled' };
const SWITCHES = new Map<string, Table>([
  ['shell', { features: { shell_tool: false } }],
  ['web_search', NO_WEB_SEARCH],
]);

/** Codex would ask about each call, hide the tools behind a search, and start a turn without them after a second. */
const DELEGATION = tableWith(['mcp_servers', DELEGATION_SERVER], {
  default_tools_approval_mode: 'approve',
  omit_tools_from: ['deferred'],
  required: true,
  startup_timeout_sec: 60,
});

export function profileConfig(profile: Profile, below: Table): Table {
  const { mcp = {}, delegates, forbidTools = [], contextWindow, compactTokens } = profile;
  const servers = Object.entries(mcp).map(([name, server]) =>
    tableWith(['mcp_servers', name], toEntry(server)),
  );
  return forbidTools.reduce(
    (config, tool) => merge(config, forbidding(tool, merge(below, config))),
    merge(...servers, delegates ? DELEGATION : {}, {
      model_context_window: contextWindow,
      model_auto_compact_token_limit: compactTokens,
    }),
  );
}

/** Reeve sets these, or they would replace a list of the person's limits. With the profile's own key for it, if any. */
const RESERVED: [RegExp, string?][] = [
  [/^(sandbox_mode|default_permissions|permissions)(\.|$)/, 'access'],
  [/^(approval_policy|approvals_reviewer)(\.|$)/, 'approvals'],
  [new RegExp(`^mcp_servers\\.${DELEGATION_SERVER}(\\.|$)`)],
  [/^(hooks|thread_unload_delay_secs|features\.(goals|hooks|codex_hooks)|skills\.config)(\.|$)/],
];

/** A profile's `config`, which is held to what a trusted repository may set, and refused rather than passed over. */
export function furtherConfig({ config = {} }: Profile, own: Table): Table {
  const refuse = (key: string, why: string) => new Problem('usage', `The profile's config.${key} ${why}`);
  for (const [path] of leavesOf(config)) {
    const key = path.join('.');
    if (path[0]?.includes('.')) throw refuse(`"${key}"`, 'is one key in quotes. Leave the quotes out.');
    if (isTable(valueAt(own, ...path)))
      throw refuse(key, "would replace a table of Codex's config. Set the keys in it.");
    const [reserved, instead] = RESERVED.find(([pattern]) => pattern.test(key)) ?? [];
    if (reserved)
      throw refuse(
        key,
        `is not for a profile to set. ${instead ? `Use its \`${instead}\`.` : 'Leave it out.'}`,
      );
  }
  const { kept, leftOut } = narrow(own, [config], true);
  const [wider] = leftOut;
  if (wider)
    throw refuse(
      wider.key,
      "could widen what Codex may do. Leave it out, or set it in Codex's own config.toml.",
    );
  return kept;
}

function toEntry(server: McpServer): Table {
  return 'url' in server ? { url: server.url, http_headers: server.headers } : server;
}

function forbidding(tool: string, below: Table): Table {
  const builtIn = SWITCHES.get(tool);
  if (builtIn) return builtIn;
  const [, server, name] = /^([^.]+)\.(.+)$/.exec(tool) ?? [];
  if (!server || !name)
    throw new Problem(
      'usage',
      `Codex cannot forbid "${tool}". Name shell, web_search, or an MCP tool as SERVER.TOOL.`,
    );
  const path = ['mcp_servers', server, 'disabled_tools'];
  return tableWith(path, [...listAt(below, ...path), name]);
}

/** These run outside the sandbox. */
export function withoutNetworkTools(below: Table): Table {
  return merge(NO_WEB_SEARCH, { features: { apps: false } }, withoutMcpServers(below));
}

export function withoutMcpServers(below: Table): Table {
  const names = Object.keys(tableAt(below, 'mcp_servers'));
  return merge(...names.map((name) => tableWith(['mcp_servers', name, 'enabled'], false)));
}

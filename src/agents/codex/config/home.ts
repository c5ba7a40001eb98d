/** What Codex's home holds, for where no server can be asked. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { McpServer } from '../../../model/profile.ts';
import { type Environment, pick } from '../../../system/environment.ts';
import { readJson } from '../../../system/files.ts';
import { parseJson } from '../../../system/json.ts';
import { merge, readTable, type Table, tableAt } from './tables.ts';

export function codexHome(environment: Environment): string {
  return resolve(environment.CODEX_HOME || join(environment.HOME ?? homedir(), '.codex'));
}

/** The person's and the machine's config, without any repository's. */
export function readOwnConfig(environment: Environment): Table {
  const files = [
    '/etc/codex/config.toml',
    join(codexHome(environment), 'config.toml'),
    '/etc/codex/managed_config.toml',
  ];
  return merge(...files.map(readTable));
}

const Texts = z.record(z.string(), z.string()).default({});
const Server = z.object({
  enabled: z.boolean().default(true),
  command: z.string().optional(),
  args: z.array(z.string()).default([]),
  env: Texts,
  url: z.string().optional(),
  http_headers: Texts,
  env_http_headers: Texts,
  bearer_token_env_var: z.string().optional(),
});

export function ownMcpServers(environment: Environment): Record<string, McpServer> {
  const entries = Object.entries(tableAt(readOwnConfig(environment), 'mcp_servers'));
  return Object.fromEntries(
    entries.flatMap(([name, entry]): [string, McpServer][] => {
      const server = Server.safeParse(entry).data;
      if (!server?.enabled) return [];
      const { command, args, env, url } = server;
      if (url) return [[name, { url, headers: headersOf(server, environment) }]];
      return command ? [[name, { command, args, env }]] : [];
    }),
  );
}

function headersOf(server: z.infer<typeof Server>, environment: Environment): Record<string, string> {
  const token = environment[server.bearer_token_env_var ?? ''];
  const fromVariables = Object.fromEntries(
    Object.entries(server.env_http_headers).map(([header, variable]) => [header, environment[variable]]),
  );
  return {
    ...server.http_headers,
    ...pick(fromVariables, Object.keys(fromVariables)),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
}

const Login = z.looseObject({
  tokens: z.object({ account_id: z.string().nullish(), id_token: z.string().nullish() }).nullish(),
});
const Claims = z.object({ sub: z.string().optional(), email: z.string().optional() });

/** Who is logged in, or with which key. It stays the same when Codex refreshes its tokens. */
export function loginIdentity(environment: Environment): unknown {
  const login = readJson(join(codexHome(environment), 'auth.json'), Login);
  if (!login?.tokens) return login ?? null;
  const [, payload = ''] = (login.tokens.id_token ?? '').split('.');
  const claims = Claims.safeParse(parseJson(Buffer.from(payload, 'base64url').toString())).data;
  return [login.auth_mode, login.tokens.account_id, claims];
}

/** How one `opencode serve` is started and reached. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import { type OwnedProcess, outputOf } from '../../system/processes.ts';
import { PER_SESSION_VARIABLES } from '../../system/session-variables.ts';
import type { AgentHost } from '../contract.ts';
import type { ServerRecipe } from '../shared-server.ts';
import { type Address, Api } from './api.ts';
import { configContent } from './config.ts';
import { PLUGIN_SOURCE, pluginEntry } from './plugin.ts';
import { merge, type Table } from './tables.ts';

export interface Plan {
  executable: string;
  environment: Environment;
  config: Table;
  instructions: string | undefined;
  compactTokens: number | undefined;
  trusted: boolean;
  /** No plugin loads, not even Reeve's. */
  staysPure: boolean;
}

const FOR_THE_SERVER = [
  'OPENCODE_CONFIG_CONTENT',
  'OPENCODE_SERVER_USERNAME',
  'OPENCODE_SERVER_PASSWORD',
  'OPENCODE_EXPERIMENTAL_PLAN_MODE',
  'OPENCODE_DISABLE_PROJECT_CONFIG',
  'OPENCODE_PURE',
  'npm_config_fetch_retries',
] as const;

/** A command gets these as its session has them, and never as the server does. */
export const COMMAND_VARIABLES = [...PER_SESSION_VARIABLES, ...FOR_THE_SERVER];

const Access = z.object({ password: z.string(), url: z.string().optional() });

function accessFileOf(key: string, { files }: AgentHost): string {
  return join(files, `${key}.json`);
}

function saveAccess(file: string, access: z.infer<typeof Access>): void {
  writeFileSync(file, JSON.stringify(access), { mode: 0o600 });
}

/** Null while it does not listen. */
export function addressOf(process: OwnedProcess, host: AgentHost): Address | null {
  const file = accessFileOf(process.key, host);
  const access = readJson(file, Access);
  const url = access?.url ?? /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(outputOf(process))?.[1];
  if (!access || !url) return null;
  // The log may have been rotated by the time another supervisor adopts the server.
  if (!access.url) saveAccess(file, { ...access, url });
  return { ...access, url };
}

export async function reachServer(process: OwnedProcess, cwd: string, host: AgentHost): Promise<Api | null> {
  const address = addressOf(process, host);
  return address && Api.open(address, cwd, host.clock);
}

/** Writes a file that lasts as long as the server, and returns its path. */
export type Keep = (name: string, text: string) => string;

/** Starts `opencode serve` of either version, on a port of its own and behind a password. */
export function serving(
  key: string,
  executable: string,
  host: AgentHost,
  variables: (keep: Keep, password: string) => Environment,
): Omit<ServerRecipe<unknown>, 'reach'> {
  const accessFile = accessFileOf(key, host);
  const folder = join(host.files, key);
  const keep: Keep = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    return join(folder, name);
  };
  return {
    async prepare() {
      const password = randomBytes(32).toString('base64url');
      saveAccess(accessFile, { password });
      const args = ['serve', '--hostname=127.0.0.1', `--port=${await freePort()}`];
      return { executable, args, environment: variables(keep, password) };
    },
    cleanUp() {
      for (const path of [accessFile, folder]) rmSync(path, { force: true, recursive: true });
    },
  };
}

export function recipeFor(key: string, plan: Plan, cwd: string, host: AgentHost): ServerRecipe<Api> {
  const { executable, environment, instructions, compactTokens, trusted, staysPure } = plan;
  return {
    ...serving(key, executable, host, (keep, password) => {
      const config = merge(plan.config, {
        instructions: instructions ? [keep('instructions.md', instructions)] : [],
        plugin: [pluginEntry(keep('reeve.js', PLUGIN_SOURCE), COMMAND_VARIABLES, host.files, compactTokens)],
      });
      const own: Record<(typeof FOR_THE_SERVER)[number], string> = {
        OPENCODE_CONFIG_CONTENT: configContent(config, keep),
        OPENCODE_SERVER_USERNAME: 'opencode',
        OPENCODE_SERVER_PASSWORD: password,
        // That kind of plan mode writes a file, and leaves by itself.
        OPENCODE_EXPERIMENTAL_PLAN_MODE: 'false',
        OPENCODE_DISABLE_PROJECT_CONFIG: trusted ? (environment.OPENCODE_DISABLE_PROJECT_CONFIG ?? '0') : '1',
        OPENCODE_PURE: String(staysPure),
        // Before any plugin loads, OpenCode tries to install its plugin package: offline, for over a minute.
        npm_config_fetch_retries: environment.npm_config_fetch_retries ?? '0',
      };
      return { ...environment, ...own };
    }),
    reach: (process) => reachServer(process, cwd, host),
  };
}

/**
 * Left to itself OpenCode takes port 4096 each time, and a connection that `fetch` has kept from the
 * last server there then fails the first call to the next.
 */
async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(probe.address());
  await once(probe.close(), 'close');
  return port;
}

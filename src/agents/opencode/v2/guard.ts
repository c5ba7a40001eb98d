/** Makes sure that Reeve's plugin watches over a session, and holds the rules that its requests are judged by. */
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../../model/problem.ts';
import { type Environment, pick } from '../../../system/environment.ts';
import { type OpenOptions, Refusal } from '../../contract.ts';
import { parseAnswer } from '../api.ts';
import { keptOffWarnings } from '../kept-off.ts';
import { mcpServersOff } from '../layers.ts';
import { dataFolder } from '../login.ts';
import { lackingWarnings } from '../opening.ts';
import { tableIn } from '../tables.ts';
import type { Verdict } from '../verdict.ts';
import type { Api } from './api.ts';
import { PLUGIN_ID } from './plugin.ts';
import type { Permission } from './protocol.ts';
import type { Lease } from './servers.ts';
import { COMMAND_VARIABLES } from './setup.ts';
import { verdictOn } from './verdict.ts';

export interface Guard {
  warnings: string[];
  /** Before each turn, as OpenCode reloads its plugins whenever a config changes. Rejects with a `Refusal`. */
  confirm(): Promise<void>;
  verdictOn(permission: Permission, persona: string | undefined): Verdict;
}

const Configs = z.array(z.object({ path: z.string().optional(), info: z.unknown().optional() }));

const Plugins = z.array(
  z.object({
    source: z.object({ path: z.string().optional(), target: z.string().optional() }),
    state: z.object({ error: z.string().optional() }),
  }),
);

const UNGUARDED =
  "OpenCode does not run Reeve's plugin, without which it cannot be made to ask. Remove the policy or the entry under `plugins` that keeps it out, or use another agent.";

export async function guardFor(lease: Lease, sessionID: string, options: OpenOptions): Promise<Guard> {
  const { client, isLeft, setup } = lease;
  const { environment, profile } = options;
  const { layers } = setup;
  async function tellPlugin(unlessKnown: boolean): Promise<void> {
    const input = { sessionID, variables: pick(environment, COMMAND_VARIABLES), unlessKnown };
    await client.call('POST', `/rpc/${PLUGIN_ID}/variables`, { input }).catch((error) => {
      throw error instanceof Refusal ? new Refusal(UNGUARDED) : error;
    });
  }
  await tellPlugin(isLeft).catch((error) => {
    throw error instanceof Refusal ? new Problem('failed', error.message) : error;
  });
  const [remote, readable] = await Promise.all([remoteConfigs(client), readableFolders(client, environment)]);
  const rulebook = { layers, profile, environment, remote, readable };
  const mcp = Object.fromEntries(mcpServersOff(layers).map((name) => [name, { enabled: false }]));
  return {
    warnings: [
      ...(await loadErrors(client)),
      ...lackingWarnings(layers),
      ...keptOffWarnings(rulebook, { mcp }),
    ],
    confirm: () => tellPlugin(true),
    verdictOn: (permission, persona) => verdictOn(permission, persona, rulebook),
  };
}

/** Those that are in no file. The last of them is Reeve's own. */
async function remoteConfigs(api: Api) {
  const configs = parseAnswer(Configs, await api.call('GET', '/config'));
  return configs.flatMap(({ path, info }) => (path ? [] : [tableIn(info)])).slice(0, -1);
}

async function readableFolders(api: Api, environment: Environment): Promise<string[]> {
  const skills = await api.read(z.array(z.object({ path: z.string() })), '/skill');
  return [
    ...['tool-output', 'shell'].map((name) => join(dataFolder(environment), name)),
    ...skills.flatMap(({ path }) => (basename(path) === 'SKILL.md' ? dirname(path) : [])),
  ];
}

async function loadErrors(api: Api): Promise<string[]> {
  return (await api.read(Plugins, '/plugin')).flatMap(({ source, state: { error } }) =>
    error
      ? `OpenCode works without the plugin ${source.path ?? source.target ?? 'of its own'}: ${error}`
      : [],
  );
}

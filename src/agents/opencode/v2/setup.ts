/** What a server of version 2 is started with. */

import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment } from '../../../system/environment.ts';
import { PER_SESSION_VARIABLES } from '../../../system/session-variables.ts';
import type { AgentHost } from '../../contract.ts';
import { configContent } from '../config.ts';
import { filledIn } from '../config-files.ts';
import type { Keep } from '../launch.ts';
import type { Layers } from '../layers.ts';
import type { ServerRequirements } from '../servers.ts';
import { merge } from '../tables.ts';
import { addedConfig, readAllLayers } from './config.ts';
import { storedLogins } from './logins.ts';
import { CONFINING_SHELL, PLUGIN_SOURCE, type PluginOptions } from './plugin.ts';

/** What Reeve has OpenCode run. A server that was started with other code takes no further turn. */
export const OWN_CODE = PLUGIN_SOURCE + CONFINING_SHELL;

const FOR_THE_SERVER = [
  'OPENCODE_CONFIG_CONTENT',
  'OPENCODE_CONFIG_PROJECT_DISABLE',
  'OPENCODE_PASSWORD',
  'OPENCODE_SERVER_PASSWORD',
];

/** A command gets these as its session has them, and never as the server does. */
export const COMMAND_VARIABLES = [...PER_SESSION_VARIABLES, ...FOR_THE_SERVER];

/** OpenCode compacts when only this share of a model's input limit is free. */
const BUFFER_PERCENT = 20;

export interface Setup {
  layers: Layers;
  /** Sessions share a server only if they agree in this. */
  identity: unknown[];
  /** Added to the server's. */
  variables(keep: Keep): Environment;
}

export async function setupFor(need: ServerRequirements, { files }: AgentHost): Promise<Setup> {
  const { cwd, environment, profile, trusted } = need;
  const layers = await readAllLayers(cwd, environment, trusted);
  const added = addedConfig({ layers, profile, environment });
  const inputLimit =
    profile.compactTokens && Math.ceil((100 * profile.compactTokens) / (100 - BUFFER_PERCENT));
  const login = [storedLogins(environment), filledIn(layers.own, environment)];
  return {
    layers,
    identity: [added, profile.instructions, layers.isLoaded, login, inputLimit],
    variables(keep) {
      const confiningShell = keep('sandbox', CONFINING_SHELL);
      chmodSync(confiningShell, 0o700);
      const options: PluginOptions = {
        names: COMMAND_VARIABLES,
        hidden: FOR_THE_SERVER,
        files,
        confiningShell,
        inputLimit,
      };
      const config = merge(added, {
        instructions: profile.instructions ? [keep('instructions.md', profile.instructions)] : [],
        plugins: [{ package: dirname(keep('index.js', PLUGIN_SOURCE)), options }],
        ...(inputLimit && { compaction: { buffer: `${BUFFER_PERCENT}%` } }),
      });
      return {
        OPENCODE_CONFIG_CONTENT: configContent(config, keep),
        OPENCODE_CONFIG_PROJECT_DISABLE: String(!layers.isLoaded),
      };
    },
  };
}

/** What Reeve adds to the person's config for version 2. It travels in a variable, so none of their files changes. */
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { inMainCheckout } from '../../../git/layout.ts';
import type { Environment } from '../../../system/environment.ts';
import { realPath } from '../../../system/real-path.ts';
import { mapValues } from '../../map-values.ts';
import { directoriesAboveRepository } from '../../repository-settings.ts';
import { givenConfig, limitsOf, toMcpConfig } from '../config.ts';
import { configOf, filesIn, ownFiles, repositoryFiles } from '../config-files.ts';
import {
  type Layers,
  loadedConfig,
  mcpServersOff,
  personasIn,
  readLayers,
  refuseIfUnreadable,
  switchedOff,
} from '../layers.ts';
import type { Sources } from '../rule-lists.ts';
import { merge, type Table, tableIn, without } from '../tables.ts';
import { whollyDenied } from './verdict.ts';

/** An entry replaces an earlier one of its name, and one without a command is ignored. */
const SERVER_OFF = { type: 'local', command: ['false'], disabled: true };

/** In code mode, one call of `execute` hides all the tools that its script calls. Without it, each is a call of its own. */
const CODE_MODE = 'execute';

/** A schedule runs unseen on any server with the same database, and an artifact is published without asking. */
const EXPERIMENTS_OFF = { schedules: false, artifacts: false };

/** In a name with braces, OpenCode would fill in whichever file it points at. */
const Policy = z.object({
  action: z.string().regex(/^[^{]*$/),
  resource: z.string().regex(/^[^{]*$/),
  effect: z.enum(['allow', 'deny']),
});

/** Unlike version 1, it goes on looking above the repository's root. */
export async function readAllLayers(
  cwd: string,
  environment: Environment,
  trusted: boolean,
): Promise<Layers> {
  const disable =
    environment.OPENCODE_CONFIG_PROJECT_DISABLE ?? environment.OPENCODE_DISABLE_PROJECT_CONFIG ?? '';
  const layers = await readLayers(cwd, { ...environment, OPENCODE_DISABLE_PROJECT_CONFIG: disable }, trusted);
  const here = realPath(cwd) ?? cwd;
  const main = inMainCheckout(here);
  const above = filesIn(directoriesAboveRepository(main ?? here), environment);
  // It passes over a file that it cannot parse, and says so only in its log.
  const all = [...ownFiles(environment), ...above, ...repositoryFiles(here, environment)];
  refuseIfUnreadable(all.filter(({ path }) => !path.endsWith('.md')));
  // It takes a plugin that is a single file only from its own folders.
  const { plugin, ...carried } = layers.carried;
  const plugins = z.array(z.unknown()).catch([]).parse(plugin);
  const files = plugins.filter(isPluginFile).map((url) => fileURLToPath(url));
  const others = plugins.filter((entry) => !isPluginFile(entry));
  return {
    ...layers,
    repository: [configOf(above), ...layers.repository],
    carried: others.length > 0 ? { ...carried, plugin: others } : carried,
    leftBehind: [...layers.leftBehind, ...(main ? files : [])],
  };
}

function isPluginFile(entry: unknown): entry is string {
  return typeof entry === 'string' && /^file:\/\/\/.*\.[cm]?[jt]s$/.test(entry);
}

export function addedConfig(sources: Sources): Table {
  const { layers, profile, environment } = sources;
  const agents = Object.fromEntries(
    switchedOff(layers, personasIn).map((name) => [name, { disabled: true }]),
  );
  const off = Object.fromEntries(mcpServersOff(layers).map((name) => [name, SERVER_OFF]));
  const given = mapValues(profile.mcp ?? {}, toMcpConfig);
  const denied = [...whollyDenied(sources), CODE_MODE];
  // An earlier config's policy wins over a later one's, so these lift none of the person's.
  const policies = layers.repository.flatMap((config) =>
    z.array(Policy.nullable().catch(null)).catch([]).parse(config.policies).filter(Boolean),
  );
  // OpenCode takes this table whole from the last config that has it.
  const experimental = without(tableIn(loadedConfig(layers).experimental), ['policies']);
  return merge({ experimental }, layers.carried, givenConfig(environment), limitsOf(layers), {
    experimental: EXPERIMENTS_OFF,
    agents,
    mcp: { ...given, servers: without(off, Object.keys(given)) },
    permissions: denied.map((action) => ({ action, resource: '*', effect: 'deny' })),
    policies,
  });
}

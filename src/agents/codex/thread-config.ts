/** All that a session's thread is loaded with. It is worked out once, as the thread keeps it until it is unloaded. */
import { dirname } from 'node:path';
import { z } from 'zod';
import { excludesVariables } from '../../sandbox/git-excludes.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import type { OpenOptions } from '../contract.ts';
import { allVariants, bounded, type Confinement, confinementOf, Requirements } from './config/confinement.ts';
import { isFeatureOn } from './config/features.ts';
import { type Hook, hooksConfig } from './config/hooks.ts';
import { narrow } from './config/narrowing.ts';
import { furtherConfig, profileConfig, withoutNetworkTools } from './config/profile.ts';
import { type ConfigFolders, configIn, placesOf } from './config/repository.ts';
import { repositoryConfig } from './config/repository-config.ts';
import type { RuleFile } from './config/rules.ts';
import { merge, Table, tableAt, textAt, without } from './config/tables.ts';
import { sessionVariables } from './config/variables.ts';
import { listSkills } from './input.ts';
import type { Rpc } from './rpc.ts';

export const ALWAYS = {
  // Otherwise a server keeps a thread and its lock for a minute, and one that has failed keeps its config too.
  thread_unload_delay_secs: 0,
  // A goal of Codex's own starts turns that no pause and no budget of Reeve's would stop.
  features: { goals: false },
};

const Layer = z.object({
  name: z.object({ type: z.string(), dotCodexFolder: z.string().optional() }),
  config: Table,
  disabledReason: z.string().nullish(),
});
const Layers = z.object({ layers: z.array(Layer).nullish() });
const Required = z.object({ requirements: Requirements.nullish() });

export interface ThreadConfig {
  /** What is in force, overrides included. */
  effective: Table;
  overrides: Table;
  instructions: string | undefined;
  confinement: Confinement;
  required: Requirements;
  places: ConfigFolders;
  /** The repository's rules that Codex does not load. */
  rules: RuleFile[];
  runsHooks: boolean;
  warnings: string[];
}

/** The person's config and their administrator's. */
export async function ownConfig(rpc: Rpc): Promise<Table> {
  const layers = await readLayers(rpc);
  const inForce = layers.filter(({ name, disabledReason }) => name.type !== 'project' && !disabledReason);
  return merge(...inForce.map(({ config }) => config).reverse());
}

export async function threadConfig(rpc: Rpc, options: OpenOptions, ownHooks: Hook[]): Promise<ThreadConfig> {
  const { session, cwd, environment, trusted, profile, offline, settings } = options;
  const persons = await ownConfig(rpc);
  const further = furtherConfig(profile, persons);
  // So a repository can no more lift the profile's limits than the person's.
  const own = merge(persons, further);
  const required = (await rpc.read(Required, 'configRequirements/read', null)).requirements ?? {};
  const places = placesOf(cwd, own, environment);
  const layers = await Promise.all(
    places.folders.map((folder) => (trusted ? readLayerOf(rpc, folder) : configIn(folder))),
  );
  const narrowed = narrow(own, layers, trusted);
  const confinement = bounded(confinementOf(own, narrowed.kept, layers, required), settings, options);
  const repository = repositoryConfig(
    { places, layers, narrowed, isTrusted: trusted },
    { cwd, settings, confinement },
    own,
  );

  const added = merge(further, repository.kept, profileConfig(profile, merge(own, repository.kept)), ALWAYS);
  const effective = merge(own, added);
  const overrides = merge(
    without(added, 'sandbox_mode', 'approval_policy', 'developer_instructions'),
    offline ? withoutNetworkTools(effective) : {},
    trusted ? {} : await withoutRepositorySkills(rpc, cwd),
    sessionVariables(effective, environment),
    excludesConfig(confinement, effective, environment),
    allVariants(confinement, session),
    hooksConfig([...ownHooks, ...repository.hooks]),
  );
  const instructions = [
    textAt(effective, 'developer_instructions'),
    ...repository.instructions,
    profile.instructions,
  ];
  return {
    effective,
    overrides,
    instructions: instructions.filter(Boolean).join('\n\n') || undefined,
    confinement,
    required,
    places,
    rules: repository.rules,
    runsHooks:
      !required.allowManagedHooksOnly &&
      (required.featureRequirements?.hooks ?? isFeatureOn(effective, 'hooks')),
    warnings: repository.warnings,
  };
}

/** For the commands that leave the sandbox too, as placeholders last for the whole turn. */
function excludesConfig({ bounds }: Confinement, config: Table, environment: Environment): Table {
  if (!bounds?.excludes) return {};
  const given = { ...environment, ...tableAt(config, 'shell_environment_policy', 'set') };
  return { shell_environment_policy: { set: excludesVariables(bounds.excludes.folder, given) } };
}

/** The strongest first. Reading loads nothing. */
async function readLayers(rpc: Rpc, cwd?: string): Promise<z.infer<typeof Layer>[]> {
  return (await rpc.read(Layers, 'config/read', { cwd, includeLayers: true })).layers ?? [];
}

/** As Codex reads it: with whole paths, and without the keys that it never takes from a repository. */
async function readLayerOf(rpc: Rpc, folder: string): Promise<Table> {
  const layers = await readLayers(rpc, dirname(folder));
  const isIt = (path: string | undefined) => path && realPath(path) === realPath(folder);
  return layers.find(({ name }) => isIt(name.dotCodexFolder))?.config ?? {};
}

/** Codex offers these to the model whether or not it trusts the directory. */
async function withoutRepositorySkills(rpc: Rpc, cwd: string): Promise<Table> {
  const skills = (await listSkills(rpc, cwd, true)).filter(({ scope }) => scope === 'repo');
  return skills.length > 0
    ? { skills: { config: skills.map(({ path }) => ({ path, enabled: false })) } }
    : {};
}

/** OpenCode merges all of its config into one. Reeve keeps apart whose each part is, so that none can undo another's restrictions. */
import { relative } from 'node:path';
import { Checkout } from '../../git/git.ts';
import { inMainCheckout, layoutOf } from '../../git/layout.ts';
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import { mapValues } from '../map-values.ts';
import { findSettingsLeftBehind } from '../repository-settings.ts';
import { type ConfigFile, configOf, ownConfig, repositoryFiles } from './config-files.ts';
import { ADDED_UP, merge, type Table, tableIn, without } from './tables.ts';

export interface Layers {
  own: Table;
  /** What is committed, then what the main checkout has beyond that. Their restrictions hold, trusted or not. */
  repository: Table[];
  /** Whether OpenCode gets the repository's other settings too. */
  isLoaded: boolean;
  /** Whether it finds any by itself in this directory. */
  hasFiles: boolean;
  /** The main checkout's uncommitted settings, without permissions. There too, so that it shares a server with its worktrees. */
  carried: Table;
  /** The MCP servers that the person enables in a file that git does not track, if the repository is trusted. */
  switchedOn: string[];
  /** Names those that cannot be carried over to this worktree. */
  leftBehind: string[];
}

const NOT_CARRIED = ['.opencode/tool', '.opencode/tools', '.opencode/skill', '.opencode/skills'];
/** Each of these gives access. */
const WIDENING = ['permission', 'permissions', 'policies', 'tools', 'references', 'reference'];

export async function readLayers(
  directory: string,
  environment: Environment,
  trusted: boolean,
): Promise<Layers> {
  const cwd = realPath(directory) ?? directory;
  const isLoaded = trusted && !/^(1|true)$/i.test(environment.OPENCODE_DISABLE_PROJECT_CONFIG ?? '');
  const main = inMainCheckout(cwd);
  const here = repositoryFiles(cwd, environment);
  const inMain = main ? repositoryFiles(main, environment) : here;
  const { local, untracked } = await uncommitted(inMain, main ?? cwd, environment);
  const committed = here.filter((file) => !local.includes(file));
  refuseIfUnreadable([...(isLoaded ? [] : here), ...(main ? local : [])]);

  const unread = main ? local.filter(({ config }) => !config).map(({ path }) => path) : [];
  const references = main
    ? local
        .filter(({ config }) => config?.references ?? config?.reference)
        .map(({ path }) => `the references in ${path}`)
    : [];
  const carried = isLoaded ? withoutPermissions(asInForce(configOf(local), configOf(inMain))) : {};
  return {
    own: ownConfig(environment),
    repository: [configOf(committed), configOf(local)],
    isLoaded,
    hasFiles: isLoaded && here.length > 0,
    carried,
    switchedOn: Object.keys(mcpServersIn(carried)).filter((name) =>
      [carried, configOf(untracked)].every((config) => mcpServersIn(config)[name]?.enabled === true),
    ),
    leftBehind: isLoaded
      ? [...unread, ...references, ...findSettingsLeftBehind(NOT_CARRIED, cwd, environment)]
      : [],
  };
}

/** All that OpenCode is given. */
export function loadedConfig({ own, repository, isLoaded }: Layers): Table {
  return isLoaded ? merge(own, ...repository) : own;
}

/** Under any of the three keys that define them. */
export function personasIn({ agents, agent, mode }: Table): Record<string, Table> {
  return mapValues(merge(...[agents, agent, mode].map(tableIn)), tableIn);
}

export function mcpServersIn(config: Table): Record<string, Table> {
  const { servers, timeout, ...named } = tableIn(config.mcp);
  return mapValues({ ...tableIn(servers), ...named }, tableIn);
}

export function isSwitchedOff({ enabled, disable, disabled }: Table): boolean {
  return enabled === false || disable === true || disabled === true;
}

/** The names of the personas or MCP servers that any layer disables. */
export function switchedOff({ own, repository }: Layers, entriesIn: typeof personasIn): string[] {
  const entries = [own, ...repository].flatMap((config) => Object.entries(entriesIn(config)));
  // In a name with braces, OpenCode would fill in whichever file it points at.
  const off = entries.filter(([name, entry]) => isSwitchedOff(entry) && !name.includes('{'));
  return [...new Set(off.map(([name]) => name))].sort();
}

export function mcpServersOff(layers: Layers): string[] {
  return switchedOff(layers, mcpServersIn).filter((name) => !layers.switchedOn.includes(name));
}

/** `local` are those that are ignored, untracked or changed. */
async function uncommitted(files: ConfigFile[], directory: string, environment: Environment) {
  const root = files.length > 0 && layoutOf(directory)?.root;
  if (!root) return { local: [], untracked: [] };
  const checkout = new Checkout(directory, environment);
  const names = files.map(({ path }) => relative(directory, path));
  const ask = async (...args: string[]) =>
    (await checkout.find('--literal-pathspecs', ...args, '--', ...names))?.split('\0') ?? [];
  const [tracked, changed] = await Promise.all([
    ask('ls-files', '-v', '-z'),
    ask('diff', '--name-only', '--no-ext-diff', '--no-renames', '-z', 'HEAD'),
  ]);
  // Any other letter marks a file whose changes git has been told to overlook.
  const local = files.filter(
    ({ path }) =>
      !tracked.includes(`H ${relative(directory, path)}`) || changed.includes(relative(root, path)),
  );
  const known = tracked.map((line) => line.slice(2));
  return { local, untracked: local.filter(({ path }) => !known.includes(relative(directory, path))) };
}

/** What is carried comes after all files, so it must not undo what a committed file overrides in it. */
function asInForce(local: Table, all: Table): Table {
  return mapValues(local, (value, key) => {
    if (Array.isArray(value) && ADDED_UP.has(key)) return value;
    const isTable = typeof value === 'object' && !Array.isArray(value) && typeof all[key] === 'object';
    return isTable ? asInForce(tableIn(value), tableIn(all[key])) : all[key];
  });
}

function withoutPermissions(config: Table): Table {
  const personas = ['agent', 'agents', 'mode']
    .filter((key) => key in config)
    .map((key) => [key, mapValues(tableIn(config[key]), (persona) => without(tableIn(persona), WIDENING))]);
  return { ...without(config, WIDENING), ...Object.fromEntries(personas) };
}

/** For the files that OpenCode will not read itself. */
export function refuseIfUnreadable(files: ConfigFile[]): void {
  const unread = files.find(({ hidesRestrictions }) => hidesRestrictions);
  if (!unread) return;
  throw new Problem(
    'failed',
    `Reeve cannot read ${unread.path}, so the restrictions in it would not hold here. Write it as valid JSON, or its head as valid YAML with tables for "permission" and "tools", then resume the session.`,
  );
}

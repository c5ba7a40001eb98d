/** Finds and reads the files of OpenCode's config, in the order in which it merges them. Nothing in them runs. */

import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { xdg } from '../../config/paths.ts';
import { type Environment, expandHome } from '../../system/environment.ts';
import { entriesIn, readText } from '../../system/files.ts';
import { mapValues } from '../map-values.ts';
import { directoriesUpToRepository, isThere } from '../repository-settings.ts';
import { readFrontMatter } from './front-matter.ts';
import { mapStrings, merge, parseConfig, type Table, tableIn, without } from './tables.ts';

export interface ConfigFile {
  path: string;
  /** What it adds to the config, with `{env:…}` and `{file:…}` left in. Null if Reeve cannot read it. */
  config: Table | null;
  /** Whether Reeve cannot read it, and it seems to have restrictions. */
  hidesRestrictions?: boolean;
}

const NAMES = ['opencode.json', 'opencode.jsonc'];
const MOST_DEPTH = 5;
/** A whole key, in JSON or in YAML. */
const RESTRICTING =
  /(?:^[ \t]*|[{,][ \t]*|["'])(?:permissions?|policies|(?:primary_)?tools|disable|(?:dis|en)abled(?:_providers)?)["']?\s*:/m;

/** The person's own and their administrator's, without what OpenCode fetches from a server. */
export function ownConfig(environment: Environment): Table {
  const managed =
    environment.OPENCODE_TEST_MANAGED_CONFIG_DIR ||
    (process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode');
  const permission = parseConfig(environment.OPENCODE_PERMISSION ?? '') ?? {};
  return merge(
    configOf(ownFiles(environment)),
    inlineConfig(environment) ?? {},
    configOf(jsonFiles([managed], NAMES, environment)),
    { permission },
  );
}

export function ownFiles(environment: Environment): ConfigFile[] {
  const { HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = environment;
  const global = join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'opencode');
  const folders = [HOME && join(HOME, '.opencode'), OPENCODE_CONFIG_DIR].flatMap((folder) => folder || []);
  return [
    ...jsonFiles([global], ['config.json', ...NAMES], environment),
    ...(OPENCODE_CONFIG ? jsonFiles([''], [OPENCODE_CONFIG], environment) : []),
    ...folderFiles(global),
    ...folders.flatMap((folder) => [...jsonFiles([folder], NAMES, environment), ...folderFiles(folder)]),
  ];
}

/** What the person has in OPENCODE_CONFIG_CONTENT. */
export function inlineConfig(environment: Environment): Table | null {
  return readConfig(environment.OPENCODE_CONFIG_CONTENT ?? '', environment);
}

export function repositoryFiles(cwd: string, environment: Environment): ConfigFile[] {
  return filesIn(directoriesUpToRepository(cwd, environment), environment);
}

/** `directories` has the nearest first. */
export function filesIn(directories: string[], environment: Environment): ConfigFile[] {
  const folders = directories.map((directory) => join(directory, '.opencode'));
  return [
    ...jsonFiles(directories.toReversed(), NAMES, environment),
    ...folders.flatMap((folder) => [...jsonFiles([folder], NAMES, environment), ...folderFiles(folder)]),
  ];
}

export function configOf(files: ConfigFile[]): Table {
  return merge(...files.map(({ config }) => config ?? {}));
}

export function withVariables(text: string, environment: Environment): string {
  return text.replace(/\{env:([^}]+)\}/g, (_, name: string) => environment[name] ?? '');
}

/** As OpenCode sees it. Only for the person's own config, as it reads whichever files that names. */
export function filledIn(config: Table, environment: Environment): Table {
  return mapStrings(config, (text) =>
    withVariables(text, environment).replace(
      /\{file:([^}]+)\}/g,
      (_, path: string) => readText(expandHome(path, environment))?.trim() ?? '',
    ),
  );
}

function jsonFiles(directories: string[], names: string[], environment: Environment): ConfigFile[] {
  const paths = directories.flatMap((directory) => names.map((name) => join(directory, name)));
  return paths.filter(isThere).map((path) => {
    const text = readText(path);
    const config = text === null ? null : readConfig(text, environment);
    if (!config) return { path, config, hidesRestrictions: RESTRICTING.test(text ?? '') };
    return { path, config: withWholePaths(config, dirname(path)) };
  });
}

function readConfig(text: string, environment: Environment): Table | null {
  // A variable may stand for a number or a table.
  const config = parseConfig(text) ?? parseConfig(withVariables(text, environment));
  if (!config) return null;
  const personas = ['agent', 'mode']
    .filter((key) => key in config)
    .map((key) => [key, mapValues(tableIn(config[key]), (persona) => readPersona(tableIn(persona)))]);
  return { ...withPermissionTable(without(config, ['$schema'])), ...Object.fromEntries(personas) };
}

/** So that it means the same wherever it is passed on. */
function withWholePaths(config: Table, directory: string): Table {
  const whole = mapStrings(config, (text) =>
    text.replace(/\{file:(?!~\/|\{)([^}]+)\}/g, (_, path: string) => `{file:${resolve(directory, path)}}`),
  );
  const locate = (entry: unknown): unknown => {
    if (Array.isArray(entry)) return [locate(entry[0]), ...entry.slice(1)];
    const { package: source, ...rest } = tableIn(entry);
    if (source) return { ...rest, package: locate(source) };
    return typeof entry === 'string' && /^[./]/.test(entry)
      ? pathToFileURL(resolve(directory, entry)).href
      : entry;
  };
  return mapValues(whole, (value, key) =>
    /^plugins?$/.test(key) && Array.isArray(value) ? value.map(locate) : value,
  );
}

/** `permission: "deny"` is short for `permission: { "*": "deny" }`. */
function withPermissionTable(table: Table): Table {
  return typeof table.permission === 'string' ? { ...table, permission: { '*': table.permission } } : table;
}

function readPersona(persona: Table): Table {
  const { tools, permission, ...rest } = withPermissionTable(persona);
  return { ...rest, permission: { ...toolsAsPermissions(tools), ...tableIn(permission) } };
}

/** `tools` is the older way to say `permission`. */
export function toolsAsPermissions(tools: unknown): Table {
  const entries = Object.entries(tableIn(tools)).map(([tool, isOn]) => [
    tool === 'write' || tool === 'patch' ? 'edit' : tool,
    isOn ? 'allow' : 'deny',
  ]);
  return Object.fromEntries(entries);
}

function folderFiles(folder: string): ConfigFile[] {
  const markdown = (kind: string, toConfig: (name: string, fields: Table, body: string) => Table) =>
    filesOfKind(folder, kind, /\.md$/).map(({ path, name }) => {
      const { head, fields, body } = readFrontMatter(readText(path) ?? '');
      // A command restricts nothing, whatever its head says.
      const canRestrict = kind !== 'command';
      if (!fields || (canRestrict && [fields.tools, fields.permission].some(Array.isArray)))
        return { path, config: null, hidesRestrictions: canRestrict && RESTRICTING.test(head) };
      return { path, config: toConfig(String(fields.name ?? name), fields, body) };
    });
  const persona = (name: string, fields: Table, prompt: string) => ({
    agent: { [name]: readPersona({ ...fields, prompt }) },
  });
  return [
    ...markdown('command', (name, fields, template) => ({ command: { [name]: { ...fields, template } } })),
    ...markdown('agent', persona),
    ...markdown('mode', (name, fields, prompt) => persona(name, { ...fields, mode: 'primary' }, prompt)),
    ...filesOfKind(folder, 'plugin', /^[^/]*\.[jt]s$/).map(({ path }) => ({
      path,
      config: { plugin: [pathToFileURL(path).href] },
    })),
  ];
}

/** Each kind has two folders, such as `agent` and `agents`. */
function filesOfKind(folder: string, kind: string, pattern: RegExp): { path: string; name: string }[] {
  return [kind, `${kind}s`].flatMap((place) =>
    namesBelow(join(folder, place), MOST_DEPTH)
      .filter((name) => pattern.test(name))
      .map((name) => ({ path: join(folder, place, name), name: name.replace(/\.\w+$/, '') })),
  );
}

/** It follows no link to a folder, which a repository could point at the whole disk. */
function namesBelow(folder: string, depth: number): string[] {
  return entriesIn(folder)
    .flatMap((entry) => {
      if (!entry.isDirectory()) return [entry.name];
      const below =
        depth > 0 && entry.name !== 'node_modules' ? namesBelow(join(folder, entry.name), depth - 1) : [];
      return below.map((name) => join(entry.name, name));
    })
    .sort();
}

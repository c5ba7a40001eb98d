/** OpenCode has no notion of trust: it loads what it finds from the directory up to the repository's root, and version 2 beyond. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { xdg } from '../../config/paths.ts';
import { inMainCheckout } from '../../git/layout.ts';
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import {
  directoriesAboveRepository,
  findSettings,
  findSettingsLeftBehind,
  isThere,
} from '../repository-settings.ts';
import { parseConfig } from './tables.ts';

const CONFIGS = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];
const PLUGINS = ['.opencode/plugin', '.opencode/plugins'];

const POWERS: [names: string[], power: string][] = [
  [CONFIGS, 'can load plugins, start MCP servers and redirect the model'],
  [PLUGINS, 'plugins, without which OpenCode 1 cannot be started here'],
  [['.opencode/tool', '.opencode/tools'], 'tools, which run without asking'],
  [['.opencode/command', '.opencode/commands'], 'commands, which can run a shell without asking'],
  [
    ['.opencode/agent', '.opencode/agents', '.opencode/mode', '.opencode/modes'],
    'agents with their own permissions',
  ],
  [['.opencode/package.json'], 'packages, which are installed at the start'],
];

/** A worktree also gets what is not committed in the main checkout. */
export function untrustedSettings(cwd: string, environment: Environment): string[] {
  const home = environment.HOME && realPath(environment.HOME);
  const above = directoriesAboveRepository(realPath(cwd) ?? cwd).filter((directory) => directory !== home);
  return POWERS.flatMap(([names, power]) =>
    [
      ...findSettings(names, cwd, environment).map((path) => relative(cwd, path)),
      ...findSettingsLeftBehind(names, cwd, environment),
      ...above.flatMap((directory) => names.map((name) => join(directory, name))).filter(isThere),
    ].map((path) => `${path}: ${power}`),
  );
}

/** For a directory that is not trusted. OpenCode runs its plugins even with its config switched off, and with `--pure`. */
export function refuseIfPluginsWouldRun(cwd: string, environment: Environment): void {
  const [source] = [
    ...findSettings(PLUGINS, cwd, environment),
    ...findSettings(CONFIGS, cwd, environment).filter(mayNamePlugins),
  ];
  if (!source) return;
  throw new Problem(
    'failed',
    `OpenCode cannot be kept from running the plugins in ${source}, which you have not trusted. Move that away and resume the session, or use another agent.`,
  );
}

/** Whether the person has switched OpenCode's plugins off. */
export function isPure({ OPENCODE_PURE = '' }: Environment): boolean {
  return /^(1|true|yes|on|y)$/i.test(OPENCODE_PURE);
}

/** Of the person's own, or of the repository. */
export function mayHavePlugins(cwd: string, environment: Environment): boolean {
  const { HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT = '' } = environment;
  const homes = [
    join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'opencode'),
    HOME && join(HOME, '.opencode'),
    OPENCODE_CONFIG_DIR,
  ];
  const own = (names: string[]) =>
    homes.flatMap((home) => (home ? names.map((name) => join(home, name)) : [])).filter(existsSync);
  const places = [cwd, inMainCheckout(cwd) ?? cwd];
  const configs = [
    ...own(['config.json', 'opencode.json', 'opencode.jsonc']),
    ...(OPENCODE_CONFIG && existsSync(OPENCODE_CONFIG) ? [OPENCODE_CONFIG] : []),
    ...places.flatMap((place) => findSettings(CONFIGS, place, {})),
  ];
  return (
    [...own(['plugin', 'plugins']), ...places.flatMap((place) => findSettings(PLUGINS, place, {}))].length >
      0 ||
    configs.some(mayNamePlugins) ||
    textMayNamePlugins(OPENCODE_CONFIG_CONTENT)
  );
}

function mayNamePlugins(path: string): boolean {
  return !statSync(path).isFile() || textMayNamePlugins(readFileSync(path, 'utf8'));
}

function textMayNamePlugins(text: string): boolean {
  const config = parseConfig(text);
  return !config || 'plugin' in config || 'plugins' in config;
}

/** The protocol does not tell what an agent loads. Without a preset, the places of all known agents count. */
import { join } from 'node:path';
import { xdg } from '../../config/paths.ts';
import type { Environment } from '../../system/environment.ts';
import { homeOf } from '../../system/environment.ts';
import type { SettingsPath } from '../contract.ts';
import { pathsIn, projectFolders, subfolders } from '../settings-paths.ts';

const FOLDERS = [
  ...['.gemini', '.qwen', '.copilot', '.opencode', '.kilo', '.kilocode', '.claude', '.codex', '.agents'],
  ...['.cursor', '.kiro', '.cline', '.augment', '.factory', '.goose', '.junie', '.vibe', '.github'],
];
const CONFIGS = [
  ...[
    'settings.json',
    'settings.local.json',
    'config.toml',
    'config.yaml',
    'cli.json',
    'mcp.json',
    'mcp-config.json',
  ],
  ...['opencode.json', 'opencode.jsonc', 'kilo.json', 'kilo.jsonc'],
];
const WRITTEN_BY_AGENTS = ['$schema', '$version', 'ui', 'projects', 'notice', 'tui', 'feedbackSurveyState'];
const DEFINITIONS = [
  'skill',
  'skills',
  'agent',
  'agents',
  'commands',
  'hooks',
  'policies',
  'rules',
  'instructions',
];
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'QWEN.md', 'copilot-instructions.md'];
const IN_PROJECT = [
  'opencode.json',
  'opencode.jsonc',
  'kilo.json',
  'kilo.jsonc',
  '.mcp.json',
  '.vscode/mcp.json',
  '.github/copilot',
  '.clinerules',
];

/** `loaded` names the folders that an agent is known to load from, such as `.gemini`. */
export function settingsPaths(cwd: string, environment: Environment, loaded?: string[]): SettingsPath[] {
  const { GEMINI_CLI_HOME, COPILOT_HOME, QWEN_HOME } = environment;
  const { here, withMain } = projectFolders(cwd, environment);
  const isLoaded = (name: string) =>
    !loaded || name === '.agents' || loaded.some((entry) => entry.startsWith(name));
  const foldersIn = (places: string[]) =>
    FOLDERS.filter(isLoaded).flatMap((name) => subfolders(places, name));
  const config = xdg(environment, 'XDG_CONFIG_HOME', '.config');
  const moved = {
    '.gemini': GEMINI_CLI_HOME && join(GEMINI_CLI_HOME, '.gemini'),
    '.copilot': COPILOT_HOME,
    '.qwen': QWEN_HOME,
    '.opencode': join(config, 'opencode'),
    '.kilo': join(config, 'kilo'),
    '.goose': join(config, 'goose'),
  };
  const own = [
    ...foldersIn([homeOf(environment)]),
    ...Object.entries(moved).map(([name, folder]) => (isLoaded(name) ? folder : undefined)),
  ];
  return [
    ...pathsIn([...own, ...foldersIn(withMain)], CONFIGS, WRITTEN_BY_AGENTS),
    ...pathsIn(withMain, IN_PROJECT.filter(isLoaded), WRITTEN_BY_AGENTS),
    ...pathsIn([...own, ...foldersIn(here)], [...DEFINITIONS, ...INSTRUCTIONS]),
    ...pathsIn(here, INSTRUCTIONS),
  ];
}

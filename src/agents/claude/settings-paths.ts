import type { Environment } from '../../system/environment.ts';
import type { SettingsPath } from '../contract.ts';
import { pathsIn, projectFolders, subfolders } from '../settings-paths.ts';
import { configDirectory } from './formats/home.ts';

export const MANAGED =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
const IN_FOLDER = [
  'skills',
  'commands',
  'agents',
  'workflows',
  'hooks',
  'rules',
  'output-styles',
  'CLAUDE.md',
];

/** Without `.claude.json`, which it rewrites in every turn. */
export function settingsPaths(cwd: string, environment: Environment): SettingsPath[] {
  const { here, withMain } = projectFolders(cwd, environment);
  const own = configDirectory(environment);
  return [
    ...pathsIn([MANAGED], ['managed-settings.json', 'managed-settings.d', 'managed-mcp.json', 'CLAUDE.md']),
    ...pathsIn(
      [own, ...subfolders(withMain, '.claude')],
      ['settings.json', 'settings.local.json'],
      ['$schema', 'feedbackSurveyState'],
    ),
    ...pathsIn([own, ...subfolders(here, '.claude')], IN_FOLDER),
    ...pathsIn(withMain, ['.mcp.json']),
    ...pathsIn(here, ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md']),
  ];
}

import type { Environment } from '../../../system/environment.ts';
import { homeOf } from '../../../system/environment.ts';
import type { SettingsPath } from '../../contract.ts';
import { pathsIn, projectFolders, subfolders } from '../../settings-paths.ts';
import { codexHome } from './home.ts';

/** Trusting any other directory, or dismissing a hint, is noted in the same file. */
const NOTED_BY_CODEX = ['projects', 'notice', 'tui'];
const INSTRUCTIONS = ['AGENTS.md', 'AGENTS.override.md'];

export function settingsPaths(cwd: string, environment: Environment): SettingsPath[] {
  const { here, withMain } = projectFolders(cwd, environment);
  const own = codexHome(environment);
  const configs = ['/etc/codex', own, ...subfolders(withMain, '.codex')];
  return [
    ...pathsIn(configs, ['config.toml', 'managed_config.toml', 'requirements.toml'], NOTED_BY_CODEX),
    ...pathsIn(configs, ['hooks.json', 'rules']),
    ...pathsIn(['/etc/codex', own, ...subfolders(here, '.codex')], ['skills', 'agents']),
    ...pathsIn([homeOf(environment), ...here], ['.agents/skills', '.agents/plugins']),
    ...pathsIn([own, ...here], INSTRUCTIONS),
  ];
}

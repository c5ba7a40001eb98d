import { join } from 'node:path';
import { xdg } from '../../config/paths.ts';
import type { Environment } from '../../system/environment.ts';
import { homeOf } from '../../system/environment.ts';
import type { SettingsPath } from '../contract.ts';
import { pathsIn, projectFolders, subfolders } from '../settings-paths.ts';

/** Each has two folders, such as `agent` and `agents`. */
const KINDS = ['skill', 'agent', 'command', 'mode', 'plugin', 'tool'].flatMap((kind) => [kind, `${kind}s`]);
const CONFIGS = ['opencode.json', 'opencode.jsonc'];
const ADDED_BY_OPENCODE = ['$schema'];

export function settingsPaths(cwd: string, environment: Environment): SettingsPath[] {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = environment;
  const { here, withMain } = projectFolders(cwd, environment);
  const home = homeOf(environment);
  const global = join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'opencode');
  const folders = [global, OPENCODE_CONFIG_DIR, ...subfolders([home, ...withMain], '.opencode')];
  return [
    ...(OPENCODE_CONFIG ? [{ path: OPENCODE_CONFIG, ignoredKeys: ADDED_BY_OPENCODE }] : []),
    ...pathsIn([global], ['config.json'], ADDED_BY_OPENCODE),
    ...pathsIn(['/etc/opencode', ...folders, ...withMain], CONFIGS, ADDED_BY_OPENCODE),
    ...pathsIn(folders, KINDS),
    ...pathsIn([home, ...here], ['.claude/skills', '.agents/skills']),
    ...pathsIn([global, join(home, '.claude'), ...here], ['AGENTS.md', 'CLAUDE.md']),
  ];
}

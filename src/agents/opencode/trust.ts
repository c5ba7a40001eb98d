import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Environment } from '../../system/environment.ts';

const CONFIG = 'can load plugins, start MCP servers and redirect the model';

const SETTINGS: [names: string[], power: string][] = [
  [['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'], CONFIG],
  [['.opencode/plugin', '.opencode/plugins'], 'plugins, which run at the start'],
  [['.opencode/tool', '.opencode/tools'], 'tools, which run without asking'],
  [['.opencode/command', '.opencode/commands'], 'commands, which can run a shell without asking'],
  [
    ['.opencode/agent', '.opencode/agents', '.opencode/mode', '.opencode/modes'],
    'agents with their own permissions',
  ],
  [['.opencode/package.json'], 'packages, which are installed at the start'],
];

/** OpenCode has no notion of trust: it loads all of these, from the directory up to the repository's root. */
export function untrustedSettings(cwd: string, environment: Environment): string[] {
  if (/^(1|true)$/i.test(environment.OPENCODE_DISABLE_PROJECT_CONFIG ?? '')) return [];
  return upToRepositoryRoot(cwd)
    .filter((directory) => directory !== environment.HOME)
    .flatMap((directory) =>
      SETTINGS.flatMap(([names, power]) =>
        names
          .map((name) => join(directory, name))
          .filter(existsSync)
          .map((path) => `${relative(cwd, path)}: ${power}`),
      ),
    );
}

function upToRepositoryRoot(directory: string): string[] {
  const isTop = existsSync(join(directory, '.git')) || dirname(directory) === directory;
  return isTop ? [directory] : [directory, ...upToRepositoryRoot(dirname(directory))];
}

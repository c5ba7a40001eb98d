/** The protocol cannot keep an agent from a directory's settings, nor tell which it loads. So those of all known agents count. */
import { relative } from 'node:path';
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import type { OpenOptions } from '../contract.ts';
import { findSettings, findSettingsLeftBehind } from '../repository-settings.ts';

const SETTINGS = [
  ...['opencode.json', 'opencode.jsonc', '.opencode', 'kilo.json', 'kilo.jsonc', '.kilo', '.kilocode'],
  ...['.gemini', '.qwen', '.claude', '.codex', '.cursor', '.kiro', '.cline', '.clinerules/hooks'],
  ...['.augment', '.factory', '.goose', '.junie', '.vibe'],
  ...['.mcp.json', '.vscode/mcp.json', '.github/mcp.json', '.github/hooks', '.github/copilot'],
];

/** What people keep out of git, in a folder that is otherwise committed. */
const LOCAL_FILES = [
  ...['settings.json', 'settings.local.json', 'config.toml', 'cli.json', 'mcp.json', 'policies'],
  ...['opencode.json', 'opencode.jsonc', 'agent', 'agents', 'hooks', 'plugin', 'plugins'],
];

export function untrustedSettings(name: string, cwd: string, environment: Environment): string[] {
  return settingsIn(cwd, environment).map((path) => `${path}: Reeve cannot keep ${name} from loading this`);
}

export function refuseIfUntrusted(name: string, options: OpenOptions): void {
  const { trusted, mayLoadIfUnavoidable, cwd, environment } = options;
  const found = trusted || mayLoadIfUnavoidable ? [] : settingsIn(cwd, environment);
  if (found.length === 0) return;
  throw new Problem(
    'failed',
    `${name} cannot be kept from loading ${found.join(', ')}, which you have not trusted. Start or resume a session of ${name} there to be asked, or use another agent.`,
  );
}

/** What Reeve cannot guarantee in this directory. */
export function warningsFor(name: string, { cwd, environment }: OpenOptions): string[] {
  const found = settingsIn(cwd, environment);
  const folders = findSettingsLeftBehind(SETTINGS, cwd, environment);
  const inFolders = SETTINGS.flatMap((folder) => LOCAL_FILES.map((file) => `${folder}/${file}`));
  const files = findSettingsLeftBehind(inFolders, cwd, environment);
  const lacking = [
    ...folders,
    ...files.filter((file) => !folders.some((folder) => file.startsWith(`${folder}/`))),
  ];
  return [
    found.length > 0 &&
      `If ${name} loads ${found.join(', ')}, those settings can stop it from asking, or lift your own rules. Reeve cannot prevent that.`,
    lacking.length > 0 &&
      `This worktree lacks ${lacking.join(', ')}, or has another version. Restrictions in there do not hold for ${name} here: copy them over and resume the session. For new worktrees, name them in \`copy\` under [worktrees] in Reeve's config.toml.`,
  ].filter((text) => text !== false);
}

function settingsIn(cwd: string, environment: Environment): string[] {
  return findSettings(SETTINGS, cwd, environment).map((path) => relative(cwd, path));
}

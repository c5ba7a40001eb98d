/** The names of agents' settings. What is written there runs later, or changes what an agent may do. */

/** The sandbox guards these whether or not they exist. */
export const SANDBOX_GUARDED = [
  ...['.claude', '.codex', '.opencode', '.agents', '.gemini', '.cursor', '.qwen', '.kiro'],
  ...['.mcp.json', 'opencode.json', 'opencode.jsonc'],
];
/**
 * Guarded where the first part of the name exists, and else only watched: a placeholder for a missing `.github`
 * would keep a command from adding a workflow.
 */
export const SANDBOX_WATCHED = [
  ...['.github/hooks', '.github/copilot', '.github/mcp.json', '.copilot'],
  ...['.kilo', 'kilo.json', 'kilo.jsonc', '.cline'],
];

const FILES = [
  ...['opencode.json', 'opencode.jsonc', 'kilo.json', 'kilo.jsonc'],
  ...['.mcp.json', '.vscode/mcp.json', '.github/mcp.json'],
];
const FOLDERS_OF_SETTINGS = ['.clinerules/hooks', '.github/hooks', '.github/copilot'];
/** These also hold caches, installed packages and whole worktrees. */
export const MIXED_FOLDERS = [
  ...['.opencode', '.kilo', '.kilocode', '.gemini', '.qwen', '.claude', '.codex', '.cursor', '.kiro'],
  ...['.cline', '.augment', '.factory', '.goose', '.junie', '.vibe'],
];
/** What any known agent may load from a repository. The person is asked to trust them in this order. */
export const ALL_SETTINGS = [...FILES, ...MIXED_FOLDERS, ...FOLDERS_OF_SETTINGS];

/** Only a person may approve an edit of these. */
export const GUARDED_NAMES = [
  ...new Set([...SANDBOX_GUARDED, ...SANDBOX_WATCHED, ...ALL_SETTINGS]),
  ...['.git', '.claude.json', '.config/opencode', '.config/kilo', '.config/reeve'],
];

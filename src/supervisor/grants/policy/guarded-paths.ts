import { isInside } from '../../../system/real-path.ts';

/** What is written there runs later, or changes what an agent may do. */
const GUARDED_NAMES = [
  ...[
    '.git',
    '.claude',
    '.codex',
    '.opencode',
    '.agents',
    '.gemini',
    '.cursor',
    '.qwen',
    '.kiro',
    '.copilot',
  ],
  ...[
    '.kilo',
    '.kilocode',
    '.cline',
    '.clinerules/hooks',
    '.augment',
    '.factory',
    '.goose',
    '.junie',
    '.vibe',
  ],
  ...['.mcp.json', '.claude.json', 'opencode.json', 'opencode.jsonc', 'kilo.json', 'kilo.jsonc'],
  ...['.github/hooks', '.github/copilot', '.github/mcp.json', '.vscode/mcp.json'],
  ...['.config/opencode', '.config/kilo', '.config/reeve'],
];
const GUARDED_NAME = new RegExp(`(^|/)(${GUARDED_NAMES.join('|').replaceAll('.', '\\.')})(/|$)`, 'i');

/**
 * Whether only a person may approve an edit there. Ask about a path both as written and with links resolved. Names above
 * `root` do not count, as a project may itself lie inside such a folder.
 */
export function isGuarded(path: string, root: string, guardedPlaces: string[]): boolean {
  const isInPlace = guardedPlaces.some(
    (place) => path === place || (isInside(path, place) && !isInside(root, place)),
  );
  return isInPlace || GUARDED_NAME.test(isInside(path, root) ? path.slice(root.length) : path);
}

/**
 * On Linux, a sandbox keeps a missing file from being made by mounting over an empty one.
 * These lie in the real working tree while a command runs, and after a crash. They are never part of the work.
 */
import type { Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, readText, statsOf } from '../system/files.ts';

const IN_CLAUDE_FOLDER = [
  ...['settings.json', 'settings.local.json', 'launch.json', 'loop.md', 'scheduled_tasks.json'],
  ...['agents', 'commands', 'hooks', 'output-styles', 'routines', 'skills', 'workflows'],
];

/** Those that it always makes in the directory where it runs. Deny rules add others. */
export const PLACEHOLDER_NAMES = [
  ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zprofile', '.gitconfig', '.gitmodules'],
  ...['.ripgreprc', '.idea', '.vscode', '.mcp.json'],
  ...IN_CLAUDE_FOLDER.map((name) => `.claude/${name}`),
];

/** Reeve's own placeholders are folders, but OpenCode does not start where one of these is. */
export function needsFile(path: string): boolean {
  return /\/opencode\.jsonc?$/.test(path);
}

/** For files of git's that must not be empty, or that a person may wonder about. */
export const STAND_IN_TEXTS = {
  commondir: '.\n',
  config: '# Reeve keeps this place while a confined command runs.\n',
};

const WRITABLE = 0o222;
/** In a name that is no UTF-8, which then cannot be looked up. */
const UNDECODED = '\uFFFD';

/** An empty file of the person's can have such a mode too, so one of another name counts only beside the usual ones. */
export function isPlaceholder(path: string): boolean {
  const stats = statsOf(path);
  if (!stats || !isPlaceholderFile(path)) return false;
  return (
    stats.size > 0 ||
    needsFile(path) ||
    PLACEHOLDER_NAMES.some((name) => path.endsWith(`/${name}`)) ||
    hasUsualOnesAbove(path)
  );
}

/** For a new file that git has just listed. Placeholders come and go with each command. */
export function isOrWasPlaceholder(path: string): boolean {
  return isPlaceholder(path) || (!statsOf(path) && !path.includes(UNDECODED));
}

/** By its looks alone. One of Reeve's that has been written to is the person's from then on. */
export function isPlaceholderFile(path: string): boolean {
  const stats = statsOf(path);
  if (!stats?.isFile()) return false;
  if (!isMarked(stats)) return stats.size === 0 && (stats.mode & WRITABLE) === 0;
  const texts = Object.values(STAND_IN_TEXTS).filter(({ length }) => length === stats.size);
  return stats.size === 0 || texts.some((text) => text === readText(path));
}

/** A placeholder, or a folder with nothing else in it. */
export function looksVacant(path: string): boolean {
  if (!statsOf(path)?.isDirectory()) return isPlaceholderFile(path);
  return namesIn(path).every((name) => looksVacant(join(path, name)));
}

/**
 * Reeve's own placeholders have a mode that is rare otherwise: others may read them, and the group may not.
 * Its files are not read-only, or Claude Code would take them for its own, and remove them.
 */
export function isMarked({ mode }: Stats): boolean {
  return (mode & 0o076) === 0o004;
}

function hasUsualOnesAbove(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  const found = PLACEHOLDER_NAMES.filter((name) => isPlaceholderFile(join(folder, name)));
  return found.length > 1 || hasUsualOnesAbove(folder);
}

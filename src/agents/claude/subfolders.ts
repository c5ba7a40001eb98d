/** Claude Code loads a subfolder's instructions and skills as soon as it reads a file there. */
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The search holds up the supervisor. */
const MOST_FOLDERS = 2000;
const NAMES = new Set(['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude']);

/** The folders below this one that have any such thing, nearest first. */
export function furnishedSubfolders(directory: string): { folders: string[]; isComplete: boolean } {
  const queue = [directory];
  const folders: string[] = [];
  for (const [index, folder] of queue.entries()) {
    if (index === MOST_FOLDERS) return { folders, isComplete: false };
    const entries = entriesIn(folder);
    if (index > 0 && entries.some(({ name }) => NAMES.has(name))) folders.push(folder);
    for (const entry of entries) {
      const isSkipped = ['node_modules', '.git', '.claude', '.venv'].includes(entry.name);
      if (entry.isDirectory() && !isSkipped) queue.push(join(folder, entry.name));
    }
  }
  return { folders, isComplete: true };
}

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

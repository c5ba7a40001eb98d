/** Claude Code loads a subfolder's instructions and skills as soon as it reads a file there. */

import { join } from 'node:path';
import { execaSync } from 'execa';
import { layoutOf } from '../../git/layout.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { entriesIn } from '../../system/files.ts';

/** The search holds up the supervisor. */
const MOST_FOLDERS = 2000;
const GIT_WAIT_MS = 1000;
const NAMES = new Set(['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude']);
const SKIPPED = ['node_modules', '.git', '.claude', '.venv'];
const GIT_VARIABLES = ['PATH', 'HOME', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_NOSYSTEM'];

/** git is not asked again about these, or what it missed for the question could be found in time to be loaded. */
const unanswered = new Set<string>();

/** Leaves out what git ignores. To miss one is safe, as nothing is loaded where nothing was asked about. */
export function subfoldersToAskAbout(directory: string, environment: Environment): string[] {
  const asksGit = layoutOf(directory) && !unanswered.has(directory);
  return (asksGit ? listedByGit(directory, environment) : null) ?? subfoldersWithSettings(directory).folders;
}

function listedByGit(directory: string, environment: Environment): string[] | null {
  const patterns = [...NAMES, '.claude/**'].map((name) => `:(glob)*/**/${name}`);
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns];
  // A repository's config could otherwise name a program for git to run.
  const { failed, stdout } = execaSync('git', ['-c', 'core.fsmonitor=false', ...listing], {
    cwd: directory,
    env: pick(environment, GIT_VARIABLES),
    extendEnv: false,
    timeout: GIT_WAIT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (failed) {
    unanswered.add(directory);
    return null;
  }
  const folders = stdout
    .split('\0')
    .map((path) => path.split('/'))
    .map((parts) =>
      parts.slice(
        0,
        parts.findIndex((part) => NAMES.has(part)),
      ),
    )
    .filter((parts) => parts.length > 0 && !parts.some((part) => SKIPPED.includes(part)))
    .sort((a, b) => a.length - b.length);
  return [...new Set(folders.map((parts) => join(directory, ...parts)))];
}

/** The folders below this one that have any such thing, nearest first. */
export function subfoldersWithSettings(directory: string): { folders: string[]; isComplete: boolean } {
  const queue = [directory];
  const folders: string[] = [];
  for (const [index, folder] of queue.entries()) {
    if (index === MOST_FOLDERS) return { folders, isComplete: false };
    const entries = entriesIn(folder);
    if (index > 0 && entries.some(({ name }) => NAMES.has(name))) folders.push(folder);
    for (const entry of entries)
      if (entry.isDirectory() && !SKIPPED.includes(entry.name)) queue.push(join(folder, entry.name));
  }
  return { folders, isComplete: true };
}

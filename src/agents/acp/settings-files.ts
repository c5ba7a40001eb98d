/** The protocol does not tell which settings an agent loads from a directory. Without a preset, those of all known agents count. */
import { copyFile, mkdir, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { Checkout } from '../../git/git.ts';
import { inMainCheckout, layoutOf } from '../../git/layout.ts';
import { Problem } from '../../model/problem.ts';
import { MIXED_FOLDERS } from '../../model/settings-names.ts';
import type { Environment } from '../../system/environment.ts';
import { readText } from '../../system/files.ts';
import type { OpenOptions } from '../contract.ts';
import { findSettings } from '../repository-settings.ts';

const IN_MIXED_FOLDERS = [
  ...['settings.json', 'settings.local.json', 'config.toml', 'cli.json', 'mcp.json', 'policies'],
  ...['opencode.json', 'opencode.jsonc', 'agent', 'agents', 'hooks', 'plugin', 'plugins'],
];

/** An agent, and the files and folders that it may load from a repository. */
export interface Loader {
  name: string;
  settings: string[];
}

/** From the directory. In a worktree, also those that it is given from the main checkout. */
export function settingsIn(names: string[], cwd: string, environment: Environment): string[] {
  const found = [cwd, inMainCheckout(cwd) ?? cwd].flatMap((directory) =>
    findSettings(names, directory, environment).map((path) => relative(directory, path)),
  );
  return [...new Set(found)];
}

/**
 * An agent reads only its own directory, so a worktree gets copies of the settings that git ignores. A copy that was
 * edited later than its original stays. Other uncommitted settings would pass for the session's work, and are refused.
 */
export async function carrySettings(
  { name, settings }: Loader,
  { cwd, environment }: OpenOptions,
): Promise<void> {
  const [layout, directory] = [layoutOf(cwd), inMainCheckout(cwd)];
  if (!layout || !directory) return;
  // Variables hold no restriction, and `copy` in config.toml says whether a worktree gets them.
  const names = settings
    .filter((entry) => entry !== '.env')
    .flatMap((entry) =>
      MIXED_FOLDERS.includes(entry) ? IN_MIXED_FOLDERS.map((file) => `${entry}/${file}`) : entry,
    );
  const paths = findSettings(names, directory, environment);
  if (paths.length === 0) return;

  const main = new Checkout(layout.main, environment);
  const uncommitted = [
    ...(await main.list('ls-files', '-z', '--others', '--', ...paths)),
    ...(await main.list('diff', '-z', '--name-only', '--diff-filter=d', 'HEAD', '--', ...paths)),
  ];
  const lacking: string[] = [];
  for (const file of uncommitted) {
    const [original, copy] = [join(layout.main, file), join(layout.root, file)];
    if (readText(original) === readText(copy)) continue;
    const isIgnored = (await main.at(layout.root).find('check-ignore', '--', file)) !== null;
    if (!isIgnored) lacking.push(original);
    else if ((await changedAt(copy)) < (await changedAt(original))) {
      await mkdir(dirname(copy), { recursive: true });
      await copyFile(original, copy);
    }
  }
  if (lacking.length === 0) return;
  throw new Problem(
    'failed',
    `This worktree lacks what is uncommitted in ${lacking.join(', ')}, so restrictions in there would not hold for ${name}. Copy them to ${layout.root} and resume the session. For new worktrees, commit them or have git ignore them.`,
  );
}

function changedAt(path: string): Promise<number> {
  return stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  );
}

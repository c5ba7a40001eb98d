/** What the adapters' `settingsPaths` are made of. */
import { join } from 'node:path';
import { inMainCheckout } from '../git/layout.ts';
import type { Environment } from '../system/environment.ts';
import type { SettingsPath } from './contract.ts';
import { directoriesUpToRepository } from './repository-settings.ts';

export function pathsIn(
  folders: (string | undefined)[],
  names: string[],
  ignoredKeys?: string[],
): SettingsPath[] {
  return folders.flatMap((folder) =>
    folder ? names.map((name) => ({ path: join(folder, name), ignoredKeys })) : [],
  );
}

/** Skills and instructions come from `here`. A worktree is also given the main checkout's settings, hence `withMain`. */
export function projectFolders(
  cwd: string,
  environment: Environment,
): { here: string[]; withMain: string[] } {
  const here = directoriesUpToRepository(cwd, environment);
  const main = inMainCheckout(cwd);
  return { here, withMain: [...here, ...(main ? directoriesUpToRepository(main, environment) : [])] };
}

export function subfolders(folders: string[], name: string): string[] {
  return folders.map((folder) => join(folder, name));
}

/** Where a repository keeps settings for Codex. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inMainCheckout } from '../../../git/layout.ts';
import type { Environment } from '../../../system/environment.ts';
import { realPath } from '../../../system/real-path.ts';
import { codexHome } from './home.ts';
import { listAt, readTable, type Table } from './tables.ts';

export interface ConfigFolders {
  /** The directories that Codex reads, from the project's root down to the session's. */
  here: string[];
  /** For a worktree, the same in the main checkout, where the files are that git ignores. */
  inMain: string[];
  /** The `.codex` folders of both, the weakest first. */
  folders: string[];
}

export function placesOf(cwd: string, own: Table, environment: Environment): ConfigFolders {
  const markers = own.project_root_markers ? listAt(own, 'project_root_markers') : ['.git'];
  const real = realPath(cwd) ?? cwd;
  const here = fromRoot(real, markers) ?? [real];
  const inMain = here.flatMap((directory) => inMainCheckout(directory) ?? []);
  const home = realPath(codexHome(environment));
  const folders = [...inMain, ...here]
    .map((directory) => join(directory, '.codex'))
    .filter((folder) => existsSync(folder) && realPath(folder) !== home);
  return { here, inMain, folders };
}

function fromRoot(directory: string, markers: string[]): string[] | null {
  if (markers.some((marker) => existsSync(join(directory, marker)))) return [directory];
  const above = dirname(directory) === directory ? null : fromRoot(dirname(directory), markers);
  return above && [...above, directory];
}

export function configIn(folder: string): Table {
  return readTable(join(folder, 'config.toml'));
}

/** Overrides the trust in the person's config, and keeps Codex from writing any there. */
export function withTrust(cwd: string, { here, inMain }: ConfigFolders, isTrusted: boolean): Table {
  const entry = { trust_level: isTrusted ? 'trusted' : 'untrusted' };
  // Codex looks a directory up as it was given, too.
  const asGiven = here.map((_, depth) => join(cwd, '../'.repeat(depth), '.'));
  return { projects: Object.fromEntries([...inMain, ...here, ...asGiven].map((path) => [path, entry])) };
}

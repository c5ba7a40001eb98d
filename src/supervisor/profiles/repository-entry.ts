import { dirname } from 'node:path';
import { gitDirectoriesOf } from '../../git/layout.ts';
import { type Environment, expandHome } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';

/**
 * What a table of the config, keyed by path, has for a checkout: under its own root, or else under any folder
 * of its repository, or under the top folder of a bare one.
 */
export function entryFor<Entry>(
  table: Record<string, Entry>,
  root: string,
  environment: Environment,
): Entry | undefined {
  const entries = Object.entries(table).map(([path, entry]) => ({
    path: realPath(expandHome(path, environment)),
    entry,
  }));
  const common = gitDirectoriesOf(root)?.common;
  function isOfRepository(path: string | null): boolean {
    if (!path || !common) return false;
    return path === common || path === dirname(common) || gitDirectoriesOf(path)?.common === common;
  }
  return (entries.find(({ path }) => path === root) ?? entries.find(({ path }) => isOfRepository(path)))
    ?.entry;
}

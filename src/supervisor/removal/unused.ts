/** Finds the worktrees that no session has. */
import { join } from 'node:path';
import { Checkout } from '../../git/git.ts';
import { layoutOf } from '../../git/layout.ts';
import type { Environment } from '../../system/environment.ts';
import { namesIn, statsOf } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { allLeft, type Left } from './records.ts';
import { tenantsOf } from './take-away.ts';

/** A worktree is made before its session is. */
const BEING_MADE_MS = 15 * 60_000;
const OWN_BRANCH = /^reeve[/-]/;

export async function findUnused(supervisor: Supervisor, environment: Environment): Promise<Left[]> {
  const left = allLeft(supervisor.options.store);
  const isFree = (path: string) =>
    tenantsOf(supervisor.sessions(), path).length === 0 &&
    !supervisor.runners.setAside().some(({ worktree }) => worktree?.path === path);
  const unknown = foldersIn(supervisor, environment).filter(
    (path) => isFree(path) && !left.some((known) => known.path === path),
  );
  for (const path of unknown) left.push(...(await recognize(supervisor, path, environment)));
  return left.filter(({ path }) => isFree(path));
}

function foldersIn({ options: { catalog, worktrees } }: Supervisor, environment: Environment): string[] {
  const parents = [worktrees, catalog.worktreesOf('', environment).directory ?? worktrees];
  const inside = (folder: string) => namesIn(folder).map((name) => join(folder, name));
  return [...new Set(parents.map((parent) => realPath(parent) ?? parent))].flatMap(inside).flatMap(inside);
}

/** One of which there is no record: an earlier version or a crash left it. The person's own may be there too. */
async function recognize({ options }: Supervisor, path: string, environment: Environment): Promise<Left[]> {
  const layout = layoutOf(path);
  if (layout?.root !== path || layout.main === path) return [];
  if (options.clock.now() - (statsOf(join(path, '.git'))?.mtimeMs ?? 0) < BEING_MADE_MS) return [];
  const branch = await new Checkout(path, environment).branch();
  if (!branch || !OWN_BRANCH.test(branch)) return [];
  return [{ path, branch, source: layout.main, target: null }];
}

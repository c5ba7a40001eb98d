/** Making a session's worktree. */

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Worktree } from '../model/work.ts';
import { realPath } from '../system/real-path.ts';
import { addTree } from './add-tree.ts';
import { type Checkout, PATIENT } from './git.ts';
import { startingPoint } from './starting-point.ts';

const PREFIX = 'reeve/';

/** Branches off at `base`, or where `directory` is now. Returns the worktree, and the place in it that stands for `directory`. */
export async function addWorktree(
  directory: Checkout,
  name: string,
  parent: string,
  base?: string,
): Promise<{ worktree: Worktree; cwd: string }> {
  const { source, below, commit, target } = await startingPoint(directory, base);
  const { path, branch } = await claimPlace(
    source,
    join(realPath(parent) ?? parent, basename(source.path)),
    slugOf(name),
    commit,
  );
  const worktree: Worktree = { path, branch, source: source.path, target, setup: 'due' };
  const cwd = join(path, below).replace(/\/$/, '');
  try {
    await addTree(source, path, branch);
    await mkdir(cwd, { recursive: true });
  } catch (error) {
    await discardWorktree(source, worktree);
    throw error;
  }
  return { worktree, cwd };
}

function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join('-') ?? 'session'
  );
}

/** Makes the branch. A branch or directory that exists is someone's, so it is never reused. */
async function claimPlace(source: Checkout, directory: string, slug: string, start: string) {
  const branches = (await source.read('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')).split(
    '\n',
  );
  // Git cannot have both `reeve` and `reeve/x`.
  const prefix = branches.includes(PREFIX.slice(0, -1)) ? PREFIX.replace('/', '-') : PREFIX;
  for (let count = 1; ; count += 1) {
    const name = count === 1 ? slug : `${slug}-${count}`;
    const place = { path: join(directory, name), branch: prefix + name };
    const isTaken = branches.some((branch) => `${branch}/`.startsWith(`${place.branch}/`));
    if (isTaken || existsSync(place.path)) continue;
    try {
      await source.read('branch', '--no-track', '--', place.branch, start);
      return place;
    } catch (error) {
      // Another session may have taken it in the same instant.
      if (!(await source.commitOf(`refs/heads/${place.branch}`))) throw error;
    }
  }
}

/** For one in which nobody has worked yet, so that it holds only copies. */
export async function discardWorktree(source: Checkout, { path, branch }: Worktree): Promise<void> {
  await source.with(PATIENT).run('worktree', 'remove', '--force', '--', path);
  await source.run('branch', '--delete', '--force', '--', branch);
}

/** Making a session's worktree, and deleting one. */

import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Worktree } from '../model/work.ts';
import { realPath } from '../system/real-path.ts';
import { addTree } from './add-tree.ts';
import { emptyTrashBeside, forgetWorktree, trashFor } from './forget-worktree.ts';
import type { Checkout } from './git.ts';
import type { Journal } from './journal.ts';
import { startingPoint } from './starting-point.ts';

const PREFIX = 'reeve/';

/** Branches off at `base`, or where `directory` is now. Returns the worktree, and the place in it that stands for `directory`. */
export async function addWorktree(
  journal: Journal,
  directory: Checkout,
  name: string,
  parent: string,
  base?: string,
  reserved: string[] = [],
): Promise<{ worktree: Worktree; cwd: string }> {
  const { source, below, commit, target } = await startingPoint(directory, base);
  await journal.recover(source);
  const branches = await source.read('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads');
  const folder = join(realPath(parent) ?? parent, basename(source.path));
  for (let count = 1; ; count += 1) {
    const place = freePlace(branches.split('\n'), folder, slugOf(name) + (count === 1 ? '' : `-${count}`));
    if (!place || reserved.includes(place.path)) continue;
    const cwd = join(place.path, below).replace(/\/$/, '');
    const isMade = await addWorktreeAt(journal, source, { ...place, commit }, cwd);
    if (isMade) return { worktree: { ...place, source: source.path, target, setup: 'due' }, cwd };
  }
}

/** False if its branch exists. `cwd` is a folder in it, which is made if the commit lacks it. */
export function addWorktreeAt(
  journal: Journal,
  source: Checkout,
  { path, branch, commit }: { path: string; branch: string; commit: string },
  cwd: string,
): Promise<boolean> {
  return journal.record(source, { kind: 'add-worktree', path, branch, commit }, async (recorded, id) => {
    if (!(await claimBranch(recorded, branch, commit, id))) return false;
    await addTree(recorded, path, branch);
    await mkdir(cwd, { recursive: true });
    return true;
  });
}

function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join('-') ?? 'session'
  );
}

/** A branch or directory that exists is someone's, so it is never reused. */
function freePlace(branches: string[], folder: string, name: string) {
  // Git cannot have both `reeve` and `reeve/x`.
  const prefix = branches.includes(PREFIX.slice(0, -1)) ? PREFIX.replace('/', '-') : PREFIX;
  const place = { path: join(folder, name), branch: prefix + name };
  const isTaken = branches.some((branch) => `${branch}/`.startsWith(`${place.branch}/`));
  return isTaken || existsSync(place.path) ? null : place;
}

/** False if another session took it in the same instant. Its reflog names the change, so that undoing that spares the other's. */
async function claimBranch(
  source: Checkout,
  branch: string,
  start: string,
  change: string,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  try {
    await source.read(
      'update-ref',
      '--create-reflog',
      '-m',
      `branch: Created by Reeve, ${change}`,
      ref,
      start,
      '',
    );
    return true;
  } catch (error) {
    if (await source.commitOf(ref)) return false;
    throw error;
  }
}

/** Whatever it holds. The branch goes only if it is still at `tip`. */
export function deleteWorktree(
  journal: Journal,
  source: Checkout,
  { path, branch }: Pick<Worktree, 'path' | 'branch'>,
  tip: string | null,
): Promise<void> {
  return journal.record(source, { kind: 'delete-worktree', path, branch, tip }, async (recorded) => {
    if (existsSync(path)) await rename(path, trashFor(path));
    await forgetWorktree(recorded, { path, branch }, tip);
    emptyTrashBeside(path);
  });
}

/** For one in which nobody has worked yet, so that it holds only copies. Its own failure would hide the reason for it. */
export async function discardWorktree(journal: Journal, source: Checkout, worktree: Worktree): Promise<void> {
  const tip = await source.commitOf(`refs/heads/${worktree.branch}`);
  await deleteWorktree(journal, source, worktree, tip).catch(() => {});
}

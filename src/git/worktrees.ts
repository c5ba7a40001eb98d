/** Making a session's worktree, and taking it away when that loses nothing. */

import { existsSync, rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { plural } from '../model/format.ts';
import { describeError } from '../model/problem.ts';
import type { Leftover, Worktree } from '../model/work.ts';
import { realPath } from '../system/real-path.ts';
import { addTree } from './add-tree.ts';
import { underWayIn } from './commit.ts';
import { type Checkout, PATIENT } from './git.ts';
import { isPlaceholder } from './placeholders.ts';
import { worktreesOf } from './repository.ts';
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
    await removeWorktree(source, worktree);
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

/** Removes the worktree and its branch, or keeps both and says why. Whatever git cannot tell means keep. */
export async function removeWorktree(source: Checkout, worktree: Worktree): Promise<Leftover> {
  const { path, branch } = worktree;
  try {
    const tip = await source.commitOf(`refs/heads/${branch}`);
    const keptBecause = await whyKeep(source, worktree, tip);
    if (keptBecause) return { path, branch, keptBecause };
    if (existsSync(path)) await removePlaceholders(source.at(path));
    const removal = source.with(PATIENT);
    // Without force, git checks once more. It knows nothing of a worktree that was deleted and pruned.
    if (existsSync(path)) await removal.read('worktree', 'remove', '--', path);
    else await removal.run('worktree', 'remove', '--', path);
    if (tip) await source.read('branch', '--delete', '--force', '--', branch);
    return { path, branch, keptBecause: null };
  } catch (error) {
    return { path, branch, keptBecause: describeError(error).replace(/\.$/, '') };
  }
}

/** For one in which nobody has worked yet, so that it holds only copies. */
export async function discardWorktree(source: Checkout, { path, branch }: Worktree): Promise<void> {
  await source.with(PATIENT).run('worktree', 'remove', '--force', '--', path);
  await source.run('branch', '--delete', '--force', '--', branch);
}

/** git would take those that a crash has left for work. */
async function removePlaceholders(own: Checkout): Promise<void> {
  const untracked = await own.list('ls-files', '--others', '--exclude-standard', '-z');
  for (const path of untracked.map((name) => join(own.path, name)).filter(isPlaceholder)) rmSync(path);
}

async function whyKeep(
  source: Checkout,
  { path, branch, target }: Worktree,
  tip: string | null,
): Promise<string | null> {
  const own = existsSync(path) ? source.at(path) : null;
  if (own) {
    if ((await own.read('rev-parse', '--show-toplevel')) !== path) return 'it is no longer a worktree';
    const operation = await underWayIn(own);
    if (operation) return `a ${operation} is under way in it`;
    const uncommitted = await own.uncommitted();
    if (uncommitted.length > 0) return `it has uncommitted changes to ${plural(uncommitted.length, 'file')}`;
    const isHidden = (entry: string) => /^[a-zS]/.test(entry) && existsSync(join(path, entry.slice(2)));
    if ((await own.list('ls-files', '-v', '-z')).some(isHidden))
      return 'git is told not to look at some of its files, which may have changed';
  }
  const head = (await worktreesOf(source)).find((known) => known.path === path)?.head;
  const targetTip = target && (await source.commitOf(`refs/heads/${target}`));
  // Another session's branch is no safe place: it may be removed next.
  const anyOther = [`--exclude=${PREFIX}*`, `--exclude=${branch}`, '--branches', '--tags'];
  // Nor is a detached head, as when the person only looks at the work.
  const current = await source.branch();
  const safe = [...(current && current !== branch ? ['HEAD'] : []), ...(targetTip ? [targetTip] : anyOther)];
  for (const [commit, where] of [
    [tip, `its branch ${branch}`],
    [head, 'its head'],
  ]) {
    const count = commit
      ? Number(await source.read('rev-list', '--count', commit, '--not', ...safe, '--'))
      : 0;
    if (count > 0)
      return `${where} has ${plural(count, 'commit')} not merged${targetTip ? ` into ${target}` : ''}`;
  }
  return null;
}

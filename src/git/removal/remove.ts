/** Takes a worktree and its branch away. Each step can be repeated after a crash. */
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Leftover } from '../../model/work.ts';
import type { Checkout } from '../git.ts';
import { type Removable, reasonIn, recordOf, whyKeep } from './why-keep.ts';

/** Removes both if that loses nothing, or keeps both and says why. */
export async function removeWorktree(source: Checkout, worktree: Removable): Promise<Leftover> {
  const { path, branch } = worktree;
  try {
    const tip = await source.commitOf(`refs/heads/${branch}`);
    const keptBecause = await whyKeep(source, worktree);
    if (keptBecause) return { path, branch, keptBecause };
    // git deletes file by file, and what a crash left of that would pass for uncommitted work.
    const trash = join(dirname(path), `.${basename(path)}.removing`);
    await deleteFolder(trash);
    if (existsSync(path)) await rename(path, trash);
    await forgetWorktree(source, worktree, tip);
    await deleteFolder(trash);
    return { path, branch, keptBecause: null };
  } catch (error) {
    return { path, branch, keptBecause: reasonIn(error) };
  }
}

/** For once its folder is gone. The branch goes only if it is still at `tip`. */
export async function forgetWorktree(source: Checkout, { path, branch }: Removable, tip: string | null) {
  if ((await recordOf(source, path)).record) await source.read('worktree', 'remove', '--', path);
  if (!tip) return;
  await source.read('update-ref', '-d', `refs/heads/${branch}`, tip);
  await source.run('config', '--local', '--remove-section', `branch.${branch}`);
}

/** Some tools, such as Go's, leave folders that nobody may write to. */
export async function deleteFolder(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true });
  await remove().catch(async () => {
    await execa('chmod', ['-R', 'u+rwX', path], { reject: false });
    await remove();
  });
}

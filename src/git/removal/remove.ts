import type { Leftover } from '../../model/work.ts';
import type { Checkout } from '../git.ts';
import type { Journal } from '../journal.ts';
import { deleteWorktree } from '../worktrees.ts';
import { type Removable, reasonIn, whyKeep } from './why-keep.ts';

/** Removes both if that loses nothing, or keeps both and says why. */
export async function removeWorktree(
  journal: Journal,
  source: Checkout,
  worktree: Removable,
): Promise<Leftover> {
  const { path, branch } = worktree;
  try {
    await journal.recover(source);
    const tip = await source.commitOf(`refs/heads/${branch}`);
    const keptBecause = await whyKeep(source, worktree);
    if (keptBecause) return { path, branch, keptBecause };
    await deleteWorktree(journal, source, worktree, tip);
    return { path, branch, keptBecause: null };
  } catch (error) {
    return { path, branch, keptBecause: reasonIn(error) };
  }
}

import { z } from 'zod';
import { CheckTree, DiscardedWork, UnusedWorktree } from '../model/work.ts';
import { changes, Nothing, reads } from './method.ts';

export const WORKTREE_METHODS = {
  /** The worktrees that no session has, and the work that was discarded. */
  'worktree/list': reads(
    Nothing,
    z.object({
      worktrees: z.array(UnusedWorktree),
      discarded: z.array(DiscardedWork),
      checkTrees: z.array(CheckTree).optional(),
    }),
  ),
  /** Removes those of them that lose nothing by it, or only the one at `path`. The others have a `keptBecause`. */
  'worktree/prune': changes(z.object({ path: z.string().optional() }), z.array(UnusedWorktree)),
  /** Discards a worktree that no session has, whatever it holds. */
  'worktree/discard': changes(z.object({ path: z.string() }), DiscardedWork),
  /** Brings discarded work back as it was, as a worktree that no session has. */
  'worktree/restore': changes(
    z.object({ name: z.string() }),
    UnusedWorktree.omit({ keptBecause: true }).extend({ hasFiles: z.boolean() }),
  ),
};

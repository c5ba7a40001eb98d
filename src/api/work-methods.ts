import { z } from 'zod';
import { CommitMessage } from '../model/landing.ts';
import { Diff, Merged, MergePreview } from '../model/work.ts';
import { Created, changes, continuesWork, OfSession, reads } from './method.ts';
import { DiffSpan } from './turn-methods.ts';

/** By default, the branch that the worktree was made from. */
const WithTarget = OfSession.extend({ into: z.string().optional() });
const Committing = z.object({
  message: CommitMessage.optional(),
  /** That of the `MergePreview` which the person saw. */
  tree: z.string().optional(),
});

/** Those that change anything are refused while the session is at work. */
export const WORK_METHODS = {
  'work/diff': reads(OfSession.extend({ span: DiffSpan.optional() }), Diff),
  /** Null on a detached head, and outside a repository. */
  'work/branch': reads(OfSession, z.object({ branch: z.string().nullable() })),
  'work/landing': reads(WithTarget, MergePreview),
  'work/commit': changes(
    OfSession.extend(Committing.shape),
    z.object({ commit: z.string(), files: z.array(z.string()) }),
  ),
  /** Commits what is uncommitted, and merges it. On a conflict it does neither. */
  'work/merge': changes(WithTarget.extend(Committing.shape), Merged),
  /** Commits, begins to merge the target into the worktree, and asks the agent to resolve what conflicts. */
  'work/hand-back': continuesWork(WithTarget.extend(Committing.shape), Created),
};

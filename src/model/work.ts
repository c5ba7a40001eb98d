/** What a session has done to its repository. */
import { z } from 'zod';
import { FileChange } from './file-change.ts';
import { Time } from './marks.ts';

/** A branch, tag or commit at which a worktree begins. */
export const Base = z
  .string('this must be text, in quotes.')
  .regex(/^[^\p{Cc}]{1,1000}$/u, 'A base is one branch, tag or commit, as in origin/main.');

export const Worktree = z.object({
  /** Its root. The session's directory is this, or below it. */
  path: z.string(),
  branch: z.string(),
  /** The root of the checkout that it was made from. */
  source: z.string(),
  /** The branch that it was made from and is merged into. Null if the head was detached, or no branch stands for its base. */
  target: z.string().nullable(),
  /** The agent starts only once this is `done`. */
  setup: z.enum(['due', 'done']),
  /** Its folder and branch went after a landing, and the next message makes them anew. Its work was `base..head`. */
  removed: z.object({ base: z.string().nullable(), head: z.string().nullable() }).optional(),
  /** The first of its block, from its set-up on. */
  port: z.number().optional(),
});
export type Worktree = z.infer<typeof Worktree>;

/** The id of the notice that says what a new worktree lacks. */
export const LACKS_NOTICE = 'worktree-lacks';

export const Work = z.object({
  /** The same for all worktrees of a repository. */
  repository: z.string(),
  /** The root of the working tree, and the commit that it was at when the session began. */
  root: z.string(),
  startCommit: z.string().nullable(),
  /** Files that the session's own edits named. These and `files` are relative to `root`. */
  edited: z.array(z.string()),
  /** The first of the files that it has changed. */
  files: z.array(z.string()),
  added: z.number(),
  removed: z.number(),
});
export type Work = z.infer<typeof Work>;

/** `path` is relative to the root of the working tree. */
export const DiffFile = FileChange.extend({
  /** Why it has no lines, or what changed besides them. */
  note: z.string().nullable(),
});
export type DiffFile = z.infer<typeof DiffFile>;

export const Diff = z.object({
  /** What the work is compared with, in words. */
  against: z.string(),
  /** Other sessions work in the same tree, so only the files that this one edited are shown. */
  isShared: z.boolean(),
  files: z.array(DiffFile),
});
export type Diff = z.infer<typeof Diff>;

/** What a commit or a merge would do. Finding that out touches no working tree and no branch. */
export const MergePreview = z.object({
  /** Names the content. A commit or merge that is given another does nothing. */
  tree: z.string(),
  /** The branch that a commit goes to, or null on a detached head. */
  branch: z.string().nullable(),
  uncommitted: z.array(z.string()),
  /** That of a commit which is given none. */
  message: z.string(),
  /** One that describes the work. */
  proposedMessage: z.string().optional(),
  /** Set if its goal is not verified, to why. */
  unverified: z.string().optional(),
  /** Null for a session without a worktree, whose work can only be committed. */
  merge: z
    .object({
      target: z.string(),
      /** Those of the session that the target lacks. */
      commits: z.number(),
      conflicts: z.array(z.string()),
      /** Why it cannot be merged now, apart from conflicts, with the next step. */
      obstacle: z.string().nullable(),
    })
    .nullable(),
});
export type MergePreview = z.infer<typeof MergePreview>;

export const Merged = z.object({
  outcome: z.enum(['merged', 'conflict', 'nothing-to-merge']),
  target: z.string(),
  /** Where the target is now. */
  commit: z.string(),
  conflicts: z.array(z.string()),
  unverified: MergePreview.shape.unverified,
});
export type Merged = z.infer<typeof Merged>;

export const DISCARDED_DAYS = 14;

/** A worktree that was put aside whole, until `expiresAt`. */
export const DiscardedWork = z.object({
  name: z.string(),
  /** Where it was, and comes back. */
  path: z.string(),
  branch: z.string(),
  source: z.string(),
  discardedAt: Time,
  expiresAt: Time,
  /** How its teardown command failed, which does not stop a discard: a clause, not yet cleaned. */
  teardownFailure: z.string().optional(),
});
export type DiscardedWork = z.infer<typeof DiscardedWork>;

/** What became of a removed session's worktree. */
export const Leftover = z.object({
  path: z.string(),
  branch: z.string(),
  keptBecause: z.string().nullable(),
  discarded: DiscardedWork.optional(),
});
export type Leftover = z.infer<typeof Leftover>;

/** A worktree that no session has. `keptBecause` is null if removing it loses nothing. */
export const UnusedWorktree = Leftover.omit({ discarded: true }).extend({ source: z.string() });
export type UnusedWorktree = z.infer<typeof UnusedWorktree>;

/** A discarded work's name needs no quotes. */
export function restoreCommand({ name }: DiscardedWork, host: string | null = null): string {
  return `reeve worktrees restore ${name}${host ? ` --host ${host}` : ''}`;
}

/** Not yet cleaned. */
export function describeLeftover(
  { path, branch, keptBecause, discarded }: Leftover,
  host?: string | null,
): string {
  if (keptBecause) return `Its worktree ${path} and its branch ${branch} are kept: ${keptBecause}.`;
  return discarded
    ? `Its work is discarded. For ${DISCARDED_DAYS} days, \`${restoreCommand(discarded, host)}\` brings it back.${describeTeardown(discarded)}`
    : 'Its worktree is removed too.';
}

/** A sentence to append, or nothing. Not yet cleaned. */
export function describeTeardown({ teardownFailure }: DiscardedWork): string {
  return teardownFailure ? ` What its set-up started may be left, as ${teardownFailure}.` : '';
}

/** Where the checks of the landings into one branch run. It holds nobody's work. */
export const CheckTree = z.object({
  path: z.string(),
  /** The root of the main checkout. */
  repository: z.string(),
  target: z.string(),
  usedAt: Time,
});
export type CheckTree = z.infer<typeof CheckTree>;

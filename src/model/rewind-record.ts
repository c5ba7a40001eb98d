/** What the supervisor keeps of a rewind, a discard or an undo: all that it takes to finish it, and to undo it. */
import { z } from 'zod';
import { Time } from './marks.ts';
import { HeldConversation } from './past-turn.ts';
import { RewindPreview } from './rewind.ts';
import { CheckpointId } from './turn-record.ts';
import { Untold } from './untold.ts';

/** One part of one turn is taken back, or brought back. */
export const TurnMark = z.object({
  turn: z.number(),
  part: z.enum(['files', 'conversation']),
  isRewound: z.boolean(),
});
export type TurnMark = z.infer<typeof TurnMark>;

/** A commit, and the tree that the index holds. */
const GitState = z.object({ head: z.string(), index: z.string() });

/** Moves the branch of a session's own worktree, and gives `paths` in its index the content that they have there. */
export const GitMove = z.object({ from: GitState, to: GitState, paths: z.array(z.string()) });
export type GitMove = z.infer<typeof GitMove>;

export const RewindRecord = z.object({
  /** From 1. It has happened if the session's `rewinds` counts it. */
  number: z.number(),
  /** What the first of a chain of undos was about, as in `turns 2 to 4` or `the changes to a.ts`. */
  subject: z.object({ kind: z.enum(['rewind', 'discard']), name: z.string(), isInForce: z.boolean() }),
  /** Of the call that asked for it, which its client repeats after a crash. */
  callId: z.string().optional(),
  undoes: z.number().optional(),
  at: Time,
  /** How many turns the session had. */
  turnCount: z.number(),
  preview: RewindPreview,
  /** Null if it leaves the files alone. `plan` is a `RestorePlan`, and is dropped once it has been carried out. */
  files: z
    .object({
      before: CheckpointId,
      after: CheckpointId.nullable(),
      paths: z.array(z.string()),
      plan: z.unknown().optional(),
    })
    .nullable(),
  git: GitMove.nullable(),
  conversation: z.object({ from: HeldConversation, to: HeldConversation }).nullable(),
  marks: z.array(TurnMark),
  /** What it adds to the session's `untold`, and what it takes out. */
  tells: z.array(Untold),
  untells: z.array(Untold),
  /** The message that returns to the draft, or leaves it if the subject is no longer in force. */
  draft: z.string(),
});
export type RewindRecord = z.infer<typeof RewindRecord>;

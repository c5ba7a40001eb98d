/** A session's turns, each with what it changed between its two checkpoints. */
import { z } from 'zod';
import { Context } from './context.ts';
import { FileChange } from './file-change.ts';
import { Id, Time } from './marks.ts';

/** `path` is relative to the session's directory. */
export const ChangedFile = FileChange.pick({ path: true, change: true, added: true, removed: true });
export type ChangedFile = z.infer<typeof ChangedFile>;

export const RewindScope = z.enum(['both', 'files', 'conversation']);
export type RewindScope = z.infer<typeof RewindScope>;

export const PastTurn = z.object({
  /** From 1. A rewound turn keeps its number. */
  number: z.number(),
  /** Its items name it. */
  id: Id,
  /** The start of the message that began it. Empty if the agent did. */
  message: z.string(),
  at: Time,
  isRunning: z.boolean(),
  /** The first of the `fileCount` that it changed. */
  files: z.array(ChangedFile),
  fileCount: z.number(),
  /** Why its files can be neither shown nor taken back. */
  whyNoCheckpoint: z.string().nullable(),
  rewound: RewindScope.nullable(),
});
export type PastTurn = z.infer<typeof PastTurn>;

/** The fields of a session that belong to its conversation. Without an id, a new one begins. */
export const HeldConversation = z.object({
  agentSessionId: z.string().nullable(),
  context: Context.nullish(),
  clearedBy: z.string().nullish(),
  /** What a fork's agent had yet to be told of where it comes from. */
  briefing: z.string().optional(),
});
export type HeldConversation = z.infer<typeof HeldConversation>;

/** A place between two turns, in a conversation that the agent has stored. */
export const ConversationPoint = HeldConversation.extend({
  agentSessionId: z.string(),
  /** In the agent's own terms. Null is the beginning. */
  mark: z.string().nullable(),
});
export type ConversationPoint = z.infer<typeof ConversationPoint>;

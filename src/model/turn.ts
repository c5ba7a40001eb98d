import { z } from 'zod';

/** Why a turn failed, as far as anything is decided by it. The words for the person are in `Session.failure`. */
export const FailureCause = z.enum([
  'logged-out',
  'rate-limited',
  'usage-limit',
  'out-of-context',
  'server-error',
  'unreachable',
  'other',
  'agent-lost',
  /** A watchdog ended it. */
  'watchdog',
]);
export type FailureCause = z.infer<typeof FailureCause>;

export const Turn = z.object({
  purpose: z.enum(['work', 'compact', 'review']),
  /** `requested` until the agent says that it began; `interrupting` until it says that it ended. */
  phase: z.enum(['requested', 'running', 'interrupting']),
  startedAt: z.number(),
  /** The message that started it, unless the agent did. */
  message: z.string().optional(),
  /** Its answer is to follow a schema. */
  structured: z.boolean().optional(),
  usedTool: z.boolean().optional(),
  /** The id of its latest text, unless a tool has been called since. */
  answer: z.string().optional(),
});
export type Turn = z.infer<typeof Turn>;

/** Only a completed turn has an `answer`. */
export const EndedTurn = Turn.omit({ phase: true }).extend({
  status: z.enum(['completed', 'interrupted', 'failed']),
  cause: FailureCause.optional(),
  readOnly: z.boolean(),
  endedAt: z.number(),
});
export type EndedTurn = z.infer<typeof EndedTurn>;

import { z } from 'zod';
import { Id, Time } from './marks.ts';
import { Message } from './message.ts';

/** Why a turn failed, as far as anything is decided by it. The words for the person are in `Session.failure`. */
export const FailureCause = z.enum([
  'logged-out',
  'rate-limited',
  'usage-limit',
  'spend-limit',
  'out-of-context',
  'output-limit',
  'policy',
  'unknown-model',
  'server-error',
  'unreachable',
  'other',
  'agent-lost',
  /** A watchdog ended it. */
  'watchdog',
  /** Under a goal, the model said nothing for the stall time. */
  'silent',
]);
export type FailureCause = z.infer<typeof FailureCause>;

/** A watchdog has interrupted the turn, and waits for the agent to confirm that. */
export const Cut = z.object({
  by: z.enum(['time', 'runaway', 'browser', 'limit', 'budget', 'silence', 'narrowing']),
  /** A sentence for the person. */
  reason: z.string(),
  at: Time,
  /** Reeve may go on by itself once the stop is confirmed. */
  goesOn: z.boolean(),
  /** Of the usage limit. */
  resetsAt: Time.optional(),
  /** The person has been told that the confirmation is overdue. */
  overdue: z.boolean().optional(),
});
export type Cut = z.infer<typeof Cut>;

export const Turn = z.object({
  /** Its items name it. Only a turn that began under store format 3 or 4 has none. */
  id: Id.optional(),
  purpose: z.enum(['work', 'compact', 'review']),
  /** `requested` until the agent says that it began; `interrupting` until it says that it ended. */
  phase: z.enum(['requested', 'running', 'interrupting']),
  /** The agent has said that it began, which the phase no longer tells once it is `interrupting`. */
  begun: z.boolean().optional(),
  startedAt: Time,
  /** The message that started it, unless the agent did. */
  message: Id.optional(),
  /** Its answer is to follow a schema. */
  structured: z.boolean().optional(),
  usedTool: z.boolean().optional(),
  /** The id of its latest text, unless a tool has been called since. */
  answer: z.string().optional(),
  /** What its message asked for, which a message that goes on with it must ask for too. */
  terms: Message.pick({ readOnly: true, effort: true, schema: true, review: true, retryOf: true }).optional(),
  /** The time that it has waited for a person, apart from a wait that began at `waitingSince`. */
  waitedMs: z.number().optional(),
  waitingSince: Time.optional(),
  /** The watchdogs' limits as the config had them when it began. Null is off. */
  limits: z
    .object({
      turnLimitMs: z.number().nullable(),
      stallMs: z.number().nullable(),
      outputLimit: z.number().nullable(),
    })
    .optional(),
  cut: Cut.optional(),
  /** A shutdown has interrupted it, or has called off its going on after a usage limit. */
  cutByShutdown: z.boolean().optional(),
});
export type Turn = z.infer<typeof Turn>;

/** Only a completed turn has an `answer`. */
export const EndedTurn = Turn.omit({ phase: true, begun: true, limits: true }).extend({
  status: z.enum(['completed', 'interrupted', 'failed']),
  cause: FailureCause.optional(),
  readOnly: z.boolean(),
  endedAt: Time,
  /** Its answer closes with a question to the person. Version 0.1.0 did not say. */
  endsInQuestion: z.boolean().optional(),
  /** The session has failed since for another reason, so a retry is not about this turn. */
  superseded: z.boolean().optional(),
});
export type EndedTurn = z.infer<typeof EndedTurn>;

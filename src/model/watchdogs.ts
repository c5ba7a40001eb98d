import { z } from 'zod';
import { Time } from './marks.ts';

/** What the watchdogs have to say about a session. */
export const WatchdogState = z.object({
  /** When the agent was last heard from, once that is too long ago. */
  stalledSince: Time.optional(),
  /** The account's usage limit ended the last turn. With `resumes`, Reeve goes on when it resets. */
  limit: z.object({ resetsAt: Time.nullable(), resumes: z.boolean() }).optional(),
  /** While it `resumes`: the agent's words on that limit, with which the session's failure begins. */
  limitReason: z.string().optional(),
  /** How often in a row Reeve has gone on after a reset, only to meet the limit again. */
  limitResumes: z.number().optional(),
  /** A usage limit has ended the last turn, and the fallback is about to take over. */
  fallback: z
    .object({
      to: z.string(),
      /** The agent's words on the limit. */
      reason: z.string(),
      resetsAt: Time.optional(),
      /** The word to go on has been queued, as this message if it needs one. */
      goOn: z.object({ message: z.string().optional() }).optional(),
      /** The messages that the agent may have read, and that are queued again for the other. */
      uncertain: z.array(z.string()).optional(),
    })
    .optional(),
  /** The threshold, in percent, at which Reeve compacted. It stays until the context is seen below that. */
  compactedAt: z.number().optional(),
  /** The latest items that ran away. What was kept of them is final. */
  runaways: z.array(z.string()).optional(),
  /** The queued message that waits for the browser's page. */
  capturingFor: z.string().optional(),
});
export type WatchdogState = z.infer<typeof WatchdogState>;

/** A usage limit has moved a session's work from one agent or profile to another. */
export const Fallback = z.object({ from: z.string(), to: z.string(), at: Time, resetsAt: Time.nullable() });
export type Fallback = z.infer<typeof Fallback>;

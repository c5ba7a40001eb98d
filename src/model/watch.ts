import { z } from 'zod';

/** What the watchdogs have to say about a session. */
export const Watch = z.object({
  /** When the agent was last heard from, once that is too long ago. */
  stalledSince: z.number().optional(),
  /** The account's usage limit ended the last turn. With `resumes`, Reeve goes on when it resets. */
  limit: z.object({ resetsAt: z.number().nullable(), resumes: z.boolean() }).optional(),
});
export type Watch = z.infer<typeof Watch>;

/** What a parent keeps of its children. It changes in the parent's own steps, so a result is queued exactly once. */
import { z } from 'zod';
import { Id } from './marks.ts';
import { Spent } from './spending.ts';

export const Children = z.object({
  /** The tasks whose next result is still to come. */
  awaited: z.array(z.string()),
  /** Results whose message is queued, and whose files are still to be seen to. */
  incoming: z.array(z.object({ message: Id, child: Id, isDone: z.boolean() })),
  /** For each child, the last of its commits whose changes the parent has, and where its work began. */
  brought: z.array(z.object({ child: Id, start: z.string().nullish(), commit: z.string() })),
  /** Of all of them. It has been counted against the parent's budget. */
  spent: Spent,
  /** Why one of them waits for the person. Not yet cleaned. */
  stuck: z.string().nullable(),
  /** The parent's work was ended, so theirs is too, and no result wakes it until it goes on. */
  halted: z.boolean(),
});
export type Children = z.infer<typeof Children>;

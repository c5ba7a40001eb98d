import { z } from 'zod';
import { Id } from './marks.ts';

/** Something that the person has done, and that the agent has yet to hear of: a command of theirs, or a rewind. */
export const Untold = z.object({
  /** The id of its item in the transcript. */
  item: z.string(),
  isRunning: z.boolean(),
  /** What the agent is told. A command has none, as its item says it all. */
  report: z.string().optional(),
  /** The message with which it last went out. */
  message: Id.optional(),
});
export type Untold = z.infer<typeof Untold>;

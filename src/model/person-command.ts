/** A command line that the person runs in a session's directory, with `!` in the composer. */
import { z } from 'zod';
import { Id } from './marks.ts';

/** One that the agent has yet to hear of. Its text and its output are in the transcript. */
export const PersonCommand = z.object({
  /** The id of its item. */
  item: z.string(),
  isRunning: z.boolean(),
  /** The message with which it last went out. */
  message: Id.optional(),
});
export type PersonCommand = z.infer<typeof PersonCommand>;

/** Where the person's own programs open for a session. */
export const Workplace = z.object({
  cwd: z.string(),
  /** What the paths of its diff are relative to. */
  root: z.string(),
});
export type Workplace = z.infer<typeof Workplace>;

/** `path` is relative to a workplace's root, and lines count from 1. */
export interface FileLine {
  path: string;
  line: number;
}

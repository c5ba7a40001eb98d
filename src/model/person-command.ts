/** A command line that the person runs in a session's directory, with `!` in the composer. */
import { z } from 'zod';

/** Where the person's own programs open for a session. */
export const Workplace = z.object({
  cwd: z.string(),
  /** What the paths of its diff are relative to. */
  root: z.string(),
  /** The first of its worktree's ports. */
  port: z.number().optional(),
});
export type Workplace = z.infer<typeof Workplace>;

/** `path` is relative to a workplace's root, and lines count from 1. */
export interface FileLine {
  path: string;
  line: number;
}

/** For a text that the person has not typed in the composer, which must not run as a command of theirs. */
export function asMessage(text: string): string {
  return text.replace(/^\0*!/, ' !');
}

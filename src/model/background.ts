import { z } from 'zod';
import { Time } from './marks.ts';

/** What an agent has left running or has scheduled. It outlasts turns, and ends with the agent. */
export const BackgroundTask = z.object({
  /** The agent's own name for it, unique in its session. */
  id: z.string(),
  kind: z.enum(['command', 'wake-up']),
  /** The command line, or what the agent will be told. Not yet cleaned. */
  text: z.string(),
  /** When a wake-up fires next. */
  at: Time.optional(),
  repeats: z.boolean().optional(),
});
export type BackgroundTask = z.infer<typeof BackgroundTask>;

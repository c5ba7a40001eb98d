import { z } from 'zod';
import { Time } from './marks.ts';

/** What Reeve found out about one agent on this machine. */
export const AgentReport = z.object({
  /** The agent's name, or that of a profile. */
  name: z.string(),
  status: z.enum(['ready', 'missing', 'too-old', 'logged-out', 'broken']),
  executable: z.string().nullable(),
  version: z.string().nullable(),
  /** The cause and the next step, unless it is ready. */
  advice: z.string().nullable(),
  /** Side effects of using it that a person should know beforehand. */
  caveats: z.array(z.string()),
  models: z.array(z.object({ id: z.string(), isDefault: z.boolean(), efforts: z.array(z.string()) })),
});
export type AgentReport = z.infer<typeof AgentReport>;

/** A skill or command of the agent's own, sent as a message that starts with `/name`. */
export const AgentCommand = z.object({ name: z.string(), description: z.string() });
export type AgentCommand = z.infer<typeof AgentCommand>;

/** The fullest of an account's usage windows. */
export const RateLimit = z.object({
  agent: z.string(),
  usedPercent: z.number(),
  resetsAt: Time.nullable(),
});
export type RateLimit = z.infer<typeof RateLimit>;

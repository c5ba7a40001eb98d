import { z } from 'zod';
import { Time } from './marks.ts';

/** Who pays for an agent's work. It names accounts and variables, and never holds any part of a key. */
export const Billing = z.object({
  /** Completes "billed to …", as in `Max subscription (pat@example.com)` or `API key in ANTHROPIC_API_KEY`. */
  payer: z.string(),
  /** Whole sentences, where the person may not expect to pay: a key is used though they subscribe, say. */
  warning: z.string().optional(),
});
export type Billing = z.infer<typeof Billing>;

/** What Reeve found out about one agent on this machine. */
export const AgentReport = z.object({
  /** The agent's name, or that of a profile. */
  name: z.string(),
  status: z.enum(['ready', 'missing', 'too-old', 'logged-out', 'broken']),
  executable: z.string().nullable(),
  version: z.string().nullable(),
  /** The version that Reeve was tested with, if this one is newer. */
  newerThan: z.string().optional(),
  /** The cause and the next step, unless it is ready. */
  advice: z.string().nullable(),
  /** Nothing names it, and Reeve only looks for it, so that it is no fault if it is missing. */
  isOptional: z.boolean().optional(),
  /** Side effects of using it that a person should know beforehand. */
  caveats: z.array(z.string()),
  billing: Billing.optional(),
  /** Whether it has a sandbox at all, and what config.toml says of a new session's. The supervisor adds both. */
  sandboxChoice: z.enum(['none', 'always', 'on', 'off', 'unset']).optional(),
  /** From confining one command here. `fault` is the cause and what to install, or null if it worked. */
  sandbox: z.object({ fault: z.string().nullable() }).optional(),
  models: z.array(
    z.object({
      id: z.string(),
      isDefault: z.boolean(),
      efforts: z.array(z.string()),
      /** What it gets where nothing names an effort, if the agent says. */
      defaultEffort: z.string().optional(),
    }),
  ),
});
export type AgentReport = z.infer<typeof AgentReport>;

/** Reeve could drive it, and the person does without. That is no fault, and no choice to offer. */
export function isDoneWithout({ status, isOptional }: AgentReport): boolean {
  return status === 'missing' && isOptional === true;
}

/** A skill or command of the agent's own, sent as a message that starts with `/name`. */
export const AgentCommand = z.object({ name: z.string(), description: z.string() });
export type AgentCommand = z.infer<typeof AgentCommand>;

/** The fullest of an account's usage windows. */
export const RateLimit = z.object({
  agent: z.string(),
  usedPercent: z.number(),
  resetsAt: Time.nullable(),
  /** The limit is used up, and work goes on at a price. */
  isOverage: z.boolean().optional(),
});
export type RateLimit = z.infer<typeof RateLimit>;

/** How one of a session's MCP servers stands. `unreported`: the agent was given it, and tells nothing of it. */
export const McpStatus = z.object({
  name: z.string(),
  state: z.enum(['connected', 'starting', 'failed', 'needs-login', 'off', 'unreported']),
  tools: z.number().optional(),
  /** Why it failed, or how to log in. */
  cause: z.string().optional(),
});
export type McpStatus = z.infer<typeof McpStatus>;

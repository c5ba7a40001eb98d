import { z } from 'zod';

/** What an adapter declares. Outside `src/agents/`, only this may tell one agent from another. */
export const Capabilities = z.object({
  /**
   * How access is enforced: by the operating system's `sandbox`; by `asking` about every edit and
   * command, which the supervisor answers by the session's mode; or not at all.
   */
  enforcement: z.enum(['sandbox', 'asking', 'none']),
  /** With `asking`: it can be told to confine its commands as well. */
  optionalSandbox: z.boolean().optional(),
  /** It has a reviewer of its own that can decide requests, for `--approvals auto`. */
  autoApprovals: z.boolean().optional(),
  /** A message can join a running turn. Without it, a steer waits for the turn to end. */
  steer: z.boolean(),
  compact: z.boolean(),
  /** Without `compact`: it may have a `/compact` command of its own. */
  compactCommand: z.boolean().optional(),
  /** Its conversation can go back to before a turn. Without it, the agent is told what was undone. */
  rewind: z.boolean().optional(),
  plan: z.boolean(),
  /** It has a review of its own. Without one, the supervisor sends it the diff in a read-only turn. */
  nativeReview: z.boolean(),
  questions: z.boolean(),
  /** Its sub-agents' transcripts and requests reach Reeve. */
  subagents: z.boolean(),
  images: z.boolean(),
  cost: z.boolean(),
  /** It can be started with a cap on what it spends. */
  spendCap: z.boolean().optional(),
  /** It can run a command as the person has edited it, in place of the one that it asked about. */
  editCommand: z.boolean().optional(),
  /** It can hold an answer to a schema, which it takes with a message or only as it starts. */
  structuredOutput: z.enum(['per-message', 'at-start']).optional(),
  /** A denial can carry its reason. Without it, the supervisor sends the reason as a message. */
  denialReason: z.boolean(),
  /** Denying one request also ends the others that are open beside it. */
  denialTakesOthers: z.boolean(),
  /** Running turns and open requests outlive a crash of the supervisor. */
  survivesCrash: z.boolean(),
  /** So does its background work, even while no turn runs. */
  backgroundSurvivesCrash: z.boolean().optional(),
  /** It says when an MCP server fails to start. */
  mcpFailures: z.boolean().optional(),
});
export type Capabilities = z.infer<typeof Capabilities>;

export function canConfine({ enforcement, optionalSandbox }: Capabilities): boolean {
  return enforcement === 'sandbox' || optionalSandbox === true;
}

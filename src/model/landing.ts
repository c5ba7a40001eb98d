/** Landing: a session's work is tested as it will be on the target, put there, and tidied away. */
import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { Id, Time } from './marks.ts';

export const MOST_HAND_BACKS = 3;

export const CommitMessage = z
  .string()
  .max(LIMITS.messageLength)
  .regex(/\S/, 'The commit message is empty. Say what changed.');

export const LandWishes = z.object({
  /** By default, the branch that the worktree was made from. */
  into: z.string().optional(),
  /** Besides the repository's, and those of the session's goal. */
  checks: z.array(z.string().max(LIMITS.criterionLength)).max(LIMITS.goalCriteria).optional(),
  squash: z.boolean().optional(),
  message: CommitMessage.optional(),
  /** Pushes the branch and opens a pull request, rather than moving the target. */
  pullRequest: z.boolean().optional(),
  /** A conflict or a failed check goes to the agent, and the work then joins the queue again. */
  handBack: z.boolean().optional(),
  /** The worktree stays, and the session is not archived. */
  keep: z.boolean().optional(),
  /** The person's say-so for a goal that is not verified. */
  unverified: z.boolean().optional(),
});
export type LandWishes = z.infer<typeof LandWishes>;

export const LandCheck = z.object({ command: z.string(), from: z.enum(['call', 'repository', 'goal']) });
export type LandCheck = z.infer<typeof LandCheck>;

export const FailedCheck = z.object({
  command: z.string(),
  /** Null if it ran out of time. */
  exitCode: z.number().nullable(),
  /** The head and tail of its output. Not yet cleaned. */
  evidence: z.string(),
});
export type FailedCheck = z.infer<typeof FailedCheck>;

export const LandResult = z.object({
  /** `pushed` is a pull request that is left to open. `refused` has any other cause, which `reason` names. */
  outcome: z.enum([
    'landed',
    'nothing-to-land',
    'pull-request',
    'pushed',
    'conflict',
    'check-failed',
    'unverified',
    'refused',
    'cancelled',
  ]),
  /** What the target was moved to, or what was pushed. */
  commit: z.string().nullable(),
  /** Why it did not land, or what is left to do, with the next step. Not yet cleaned. */
  reason: z.string().nullable(),
  conflicts: z.array(z.string()).optional(),
  failedCheck: FailedCheck.optional(),
});
export type LandResult = z.infer<typeof LandResult>;

/** A session's place in its target's queue. It stays once it has ended, until the session works or lands again. */
export const Landing = z.object({
  id: Id,
  wishes: LandWishes,
  target: z.string(),
  /** The oldest goes first. */
  queuedAt: Time,
  /** While it is `waiting` or `handed-back`, the session is at work and holds up no other. */
  phase: z.enum(['waiting', 'queued', 'building', 'checking', 'moving', 'tidying', 'handed-back', 'ended']),
  /** The command that runs, while it is `checking`. */
  check: z.string().optional(),
  handBacks: z.number(),
  /** From `moving` on: what passed. It is on record before the target moves, so that it lands only once. */
  tested: z.object({ from: z.string(), to: z.string(), checks: z.array(z.string()) }).optional(),
  /** Once it has `ended`. While it is `handed-back`, why. */
  result: LandResult.optional(),
});
export type Landing = z.infer<typeof Landing>;

export function isUnderWay(landing: Landing | null | undefined): boolean {
  return Boolean(landing && landing.phase !== 'ended');
}

/** It is carried through, whatever the person does meanwhile. */
export function isPastCancelling(landing: Landing | null | undefined): boolean {
  return landing?.phase === 'moving' || landing?.phase === 'tidying';
}

export function needsPerson({ outcome }: LandResult): boolean {
  return ['conflict', 'check-failed', 'unverified', 'refused'].includes(outcome);
}

/** What stopped a landing, if that is left to the person. */
export function setbackOf(landing: Landing | null | undefined): LandResult | undefined {
  return landing?.phase === 'ended' && landing.result && needsPerson(landing.result)
    ? landing.result
    : undefined;
}

/** Where a session's work went. */
export const Landed = z.object({
  commit: z.string(),
  target: z.string(),
  at: Time,
  /** The commands that passed on that very tree. With none, it is untested. */
  checks: z.array(z.string()),
  /** The link, if it was merged there. */
  pullRequest: z.string().optional(),
});
export type Landed = z.infer<typeof Landed>;

/** What landing would do now. Finding that out changes nothing. */
export const LandPreview = z.object({
  /** Names the content. A landing that is given another does nothing. */
  tree: z.string(),
  target: z.string(),
  /** Those of the session that the target lacks, and its files that no commit has yet. */
  commits: z.number(),
  uncommitted: z.array(z.string()),
  /** Proposed for the commit. */
  message: z.string(),
  checks: z.array(LandCheck),
  /** Whether the checks would run in a sandbox. */
  sandboxed: z.boolean(),
  conflicts: z.array(z.string()),
  /** Why it needs the person's say-so, if its goal is not verified. */
  unverified: z.string().nullable(),
  /** Why it cannot land now, apart from those, with the next step. */
  obstacle: z.string().nullable(),
  /** Where a pull request would be pushed. Null without a remote. */
  remote: z.string().nullable(),
  /** The commits of the target that the work builds on and no remote has. A pull request would publish them. */
  unpublished: z.number().optional(),
  /** How the repository's config says to land. */
  defaults: LandWishes.pick({ squash: true, pullRequest: true, handBack: true }),
});
export type LandPreview = z.infer<typeof LandPreview>;

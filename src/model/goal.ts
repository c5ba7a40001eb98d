import { z } from 'zod';
import { GrantDraft } from './grant.ts';
import { Id, Time } from './marks.ts';
import { Problem } from './problem.ts';
import { Spent, totalOf } from './spending.ts';
import { HOUR } from './time-units.ts';

export const Criterion = z.discriminatedUnion('type', [
  /** A shell command that the supervisor runs. It passes with exit code 0. */
  z.strictObject({ type: z.literal('check'), text: z.string() }),
  /** A sentence that a separate, read-only reviewer judges. */
  z.strictObject({ type: z.literal('statement'), text: z.string() }),
]);
export type Criterion = z.infer<typeof Criterion>;

export const Budget = z.strictObject({
  /** Null unless the person sets one, as not every agent reports cost. */
  usd: z.number().nullable(),
  tokens: z.number(),
  /** By the clock on the wall, from when the goal is set. */
  ms: z.number(),
  turns: z.number(),
  /** The failed turn that ends the goal. */
  failures: z.number(),
});
export type Budget = z.infer<typeof Budget>;

export const DEFAULT_BUDGET: Budget = {
  usd: null,
  tokens: 50_000_000,
  ms: 8 * HOUR,
  turns: 30,
  failures: 5,
};
export const DEFAULT_CHECK_LIMIT_MS = 10 * 60_000;

/** A goal as a person asks for it. The supervisor checks it, and names the field at fault. */
export const GoalDraft = z.strictObject({
  objective: z.string(),
  criteria: z.array(Criterion).optional(),
  budget: Budget.partial().optional(),
  checkLimitMs: z.number().optional(),
  /** Runs the checks with the person's rights although the session has a sandbox. */
  unsandboxed: z.boolean().optional(),
  /** Files that must stay as they are for the checks to run. Relative to the session's directory, or absolute. */
  pins: z.array(z.string()).max(50).optional(),
  /** An agent or a profile. By default the session's own, in a conversation apart. */
  reviewer: z.string().optional(),
  reviewerNetwork: z.boolean().optional(),
  /** For this session alone. They end with the goal, so they need no expiry. */
  grants: z.array(GrantDraft).max(50).optional(),
  /** The id of the session's finished goal, or its beginning. Needed if there is one. */
  follows: Id.optional(),
});
export type GoalDraft = z.infer<typeof GoalDraft>;

export const CriterionResult = z.object({
  /** Its place in the goal's criteria. */
  criterion: z.number(),
  passed: z.boolean(),
  /** Null for a statement, and for a check that ran out of time. */
  exitCode: z.number().nullable(),
  /** The head and tail of a check's output, or the reviewer's reason. Not yet cleaned. */
  evidence: z.string(),
  at: Time,
});
export type CriterionResult = z.infer<typeof CriterionResult>;

export const GoalState = z.enum([
  'active',
  'paused',
  'needs-you',
  'reported-done',
  'verified',
  'exhausted',
  /** Only in the archive. */
  'cleared',
]);
export type GoalState = z.infer<typeof GoalState>;

/** The word with which the agent ends a turn. */
export const Report = z.enum(['done', 'blocked', 'continue']);
export type Report = z.infer<typeof Report>;

/** Where the pursuit stands. A pause leaves it as it is. */
const GoalPhase = z.discriminatedUnion('type', [
  /** It was set before its worktree was set up, so its checks' commands have yet to be looked for. */
  z.object({ type: z.literal('setup') }),
  /** The next turn starts as soon as the person's own messages have gone. */
  z.object({ type: z.literal('due') }),
  z.object({ type: z.literal('turn') }),
  z.object({ type: z.literal('checks') }),
  z.object({ type: z.literal('review') }),
  /** After a failed turn. */
  z.object({ type: z.literal('waiting'), until: Time }),
  /** Until the person sends a message, or resumes it. `pin` is the pinned file that has changed. */
  z.object({ type: z.literal('blocked'), reason: z.string(), pin: z.string().optional() }),
]);

export const Goal = z.object({
  id: Id,
  objective: z.string(),
  criteria: z.array(Criterion),
  budget: Budget,
  /** As it was set, once it has been extended. */
  firstBudget: Budget.optional(),
  checkLimitMs: z.number(),
  /** Whether the checks run in the session's sandbox. Otherwise they have the person's rights. */
  sandboxed: z.boolean(),
  pins: z.array(z.object({ path: z.string(), sha256: z.string() })),
  reviewer: z.object({ agent: z.string().nullable(), network: z.boolean() }),
  follows: Id.nullable(),
  /** The commit at which the work began, in a repository that has one. */
  baseCommit: z.string().nullable(),
  createdAt: Time,

  state: GoalState,
  /** Why it is not active, with the next step. Not yet cleaned. */
  reason: z.string().nullable(),
  /** It goes on by itself when the pause of all grants and goals ends. */
  pausedWithAll: z.boolean(),
  /** By `daemon stop`, and by nobody since. */
  pausedByShutdown: z.boolean().optional(),
  /** The files have changed since it ended as met, so its results no longer tell how they are. */
  stale: z.boolean().optional(),
  /** A digest of the files on which its checks last passed. A commit does not change it. */
  passedOn: z.string().optional(),
  /** Something has run in the session since it was verified, and the files are yet to be compared with that. */
  comparisonDue: z.boolean().optional(),
  phase: GoalPhase,
  turns: z.number(),
  failures: z.number(),
  spent: Spent,
  /** Whether the agent has been told the goal since its last compaction. */
  briefed: z.boolean(),
  /** Of the latest turn. Null if the agent gave none. */
  report: Report.nullable(),
  /** Of the latest round. Statements are judged only once the checks pass. */
  results: z.array(CriterionResult),
  /** Whether any criterion has ever failed. */
  sawFailure: z.boolean(),
  /** A digest of the working tree as the latest turn found it. */
  tree: z.string(),
  /** No turn that was checked has changed a file. */
  untouched: z.boolean().optional(),
  turnsWithoutProgress: z.number(),
  /** Those of `turns` that a usage limit cut short. The budget does not count them. */
  turnsAtLimit: z.number().optional(),
  endedAt: Time.nullable(),
});
export type Goal = z.infer<typeof Goal>;

export function presentGoal({ name, goal }: { name: string; goal?: Goal | null }): Goal {
  if (goal) return goal;
  throw new Problem('not-found', `${name} has no goal. \`reeve goal set\` gives it one.`);
}

export function hasStatements({ criteria }: Pick<Goal, 'criteria'>): boolean {
  return criteria.some(({ type }) => type === 'statement');
}

export function checksOf({ criteria = [] }: Pick<GoalDraft, 'criteria'>): string[] {
  return criteria.filter(({ type }) => type === 'check').map(({ text }) => text);
}

export function isFinished({ endedAt }: Goal): boolean {
  return endedAt !== null;
}

/** It ended as met, with the files as they were when it was set. */
export function changedNothing({ state, untouched }: Goal): boolean {
  return Boolean(untouched) && (state === 'verified' || state === 'reported-done');
}

/** Neither paused nor finished. */
export function isPursued({ state }: Goal): boolean {
  return state === 'active' || state === 'needs-you';
}

/** What the agent does now is for this goal. A pause lets its own turn go on, and a turn begun since is the person's. */
export function isAtWorkOn(goal: Goal): boolean {
  return isPursued(goal) || (goal.state === 'paused' && goal.phase.type === 'turn');
}

/** The pinned file that resuming would accept: only one whose change is the reason that the person sees. */
export function pinToAccept({ state, phase }: Goal): string | undefined {
  return state === 'needs-you' && phase.type === 'blocked' ? phase.pin : undefined;
}

/** Why landing its work needs the person's say-so. Null without a goal. It goes by the last look at the files. */
export function whyUnverified({ goal }: { goal?: Goal | null }): string | null {
  if (!goal) return null;
  if (goal.state === 'verified')
    return goal.stale ? 'Its files have changed since its goal was verified.' : null;
  return `Its goal is not verified: ${UNVERIFIED[goal.state]}.`;
}

const UNVERIFIED: Record<Exclude<GoalState, 'verified'>, string> = {
  active: 'it is still under way',
  paused: 'it is paused',
  'needs-you': 'it waits for you',
  'reported-done': 'the agent says that it is done, but nothing was checked',
  exhausted: 'its budget ran out',
  cleared: 'it was cleared',
};

export function deadlineOf({ createdAt, budget }: Goal): number {
  return createdAt + budget.ms;
}

export function turnsUsed({ turns, turnsAtLimit = 0 }: Goal): number {
  return turns - turnsAtLimit;
}

/** How much of each budget is gone. */
export function budgetUsed(goal: Goal, now: number): Budget {
  const { spent, failures, createdAt, endedAt } = goal;
  const turns = turnsUsed(goal);
  const tokens = totalOf(spent.tokens);
  return { usd: spent.costUsd, tokens, ms: (endedAt ?? now) - createdAt, turns, failures };
}

/** What a person should know before they set a goal. */
export const GoalPreview = z.object({
  sandboxed: z.boolean(),
  /** The files from which the checks learn what to run, relative to the session's directory. */
  proposedPins: z.array(z.string()),
  /** The names of the caller's variables that differ from the session's: those that it would take, and those not. */
  variables: z.object({ taken: z.array(z.string()), passedOver: z.array(z.string()) }).optional(),
});
export type GoalPreview = z.infer<typeof GoalPreview>;

export const UNSANDBOXED_CHECKS =
  'The checks run with your rights, outside any sandbox, and run whatever the agent has written. A pin guards only the file pinned.';

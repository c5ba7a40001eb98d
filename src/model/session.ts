import { z } from 'zod';
import { Billing } from './agent.ts';
import { BackgroundTask } from './background.ts';
import { BrowserSetting } from './browser.ts';
import { Capabilities } from './capabilities.ts';
import { CheckpointState } from './checkpoints.ts';
import { Children } from './children.ts';
import { Context } from './context.ts';
import { Elsewhere, NotReady } from './elsewhere.ts';
import { Goal } from './goal.ts';
import { ItemStatus } from './item.ts';
import { Landed, Landing } from './landing.ts';
import { Id, Name, Time } from './marks.ts';
import { ConversationPoint } from './past-turn.ts';
import { PullRequest, PullRequestHandling, PullRequestWishes } from './pull-request.ts';
import { ReviewRounds } from './review-rounds.ts';
import { Spent, Tokens } from './spending.ts';
import { EndedTurn, Turn } from './turn.ts';
import { Untold } from './untold.ts';
import { Fallback, WatchdogState } from './watchdogs.ts';
import { Work, Worktree } from './work.ts';

export const Access = z.enum(['read-only', 'workspace', 'full']);
export type Access = z.infer<typeof Access>;

/** What becomes of a request that the access does not settle: see docs/agents.md. */
export const Approvals = z.enum(['ask', 'strict', 'never', 'granted', 'auto']);
export type Approvals = z.infer<typeof Approvals>;

/** What the person asked for. What is left out comes from their own agent config, else from Reeve's default. */
export const Settings = z.object({
  model: z.string().min(1).optional(),
  effort: z.string().min(1).optional(),
  access: Access.optional(),
  approvals: Approvals.optional(),
  network: z.boolean().optional(),
  addDirs: z.array(z.string()).optional(),
  plan: z.boolean().optional(),
  /** Short of full access, confine its commands, and do not ask about those. */
  sandbox: z.boolean().optional(),
  /** How many children it may have at work. With none, it has no tools to delegate. */
  delegate: z.int().min(0).optional(),
  /** The supervisor's own concern: no agent is given it. */
  browser: BrowserSetting.optional(),
});
export type Settings = z.infer<typeof Settings>;

/** Browser recovery changes key by key. */
export function withChanges(settings: Settings, changes: Settings): Settings {
  const browser = changes.browser ? { ...settings.browser, ...changes.browser } : settings.browser;
  return { ...settings, ...changes, ...(browser && { browser }) };
}

/** What an agent is given. */
export const AgentSettings = Settings.extend({
  /** A deny grant is in force, so the agent must raise what its mode would let pass unasked, as `withinMode`. */
  screened: z.boolean().optional(),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

/** What the agent reports to be in force. Screens show this, never the settings. */
export const Mode = Settings.omit({ sandbox: true, delegate: true, browser: true }).required().extend({
  effort: z.string().nullable(),
  /** The operating system confines its commands. */
  sandboxed: z.boolean().optional(),
});
export type Mode = z.infer<typeof Mode>;

export { Context };

export const SessionState = z.enum(['starting', 'working', 'needs-you', 'idle', 'failed', 'stopped']);
export type SessionState = z.infer<typeof SessionState>;

/** The link to the agent. A `closed` one opens when there is work; a `stopped` one only when the person asks. */
const Link = z.enum(['opening', 'open', 'closed', 'stopped']);

export function isLinked(link: z.infer<typeof Link>): boolean {
  return link === 'open' || link === 'opening';
}

export const Session = z.object({
  id: Id,
  name: Name,
  agent: z.string(),
  profile: z.string().nullable(),
  capabilities: Capabilities,
  cwd: z.string(),
  /** The repository that it began in: its main checkout, or outside git the directory. */
  repo: z.string().optional(),
  /** Whether Reeve owns the agent's process, or only watches one that runs elsewhere. */
  ownership: z.enum(['owned', 'watched']),
  /** Where it runs, while it is watched. */
  elsewhere: Elsewhere.nullish(),
  notReady: NotReady.nullish(),
  worktree: Worktree.optional(),
  /** Once its directory is known to be in a git repository. */
  work: Work.optional(),
  /** Links to the latest that it produced. */
  pullRequests: z.array(z.string()).optional(),
  pullRequest: PullRequest.optional(),
  pullRequestHandling: PullRequestHandling.optional(),
  pullRequestWishes: PullRequestWishes.optional(),
  landing: Landing.nullish(),
  landed: Landed.nullish(),
  /** The commit that a landing last pushed for a pull request. A later one may replace it. */
  lastPushed: z.string().optional(),
  /** The agent's own id for this conversation, once it has one. */
  agentSessionId: z.string().nullable(),
  /** The only environment variables that are stored: PATH and those that locate the agent's home. */
  environment: z.record(z.string(), z.string()),
  /** The names of the others that it had, and that went down with a supervisor. */
  lostVariables: z.array(z.string()).optional(),
  settings: Settings,
  /** The settings last given to the agent, a digest of its profile, and whether it may load the directory's own settings. */
  applied: z
    .object({
      settings: AgentSettings,
      profile: z.string(),
      /** A digest of the variables that it was started with. */
      variables: z.string().optional(),
      trusted: z.boolean(),
      confirmed: z.boolean(),
      /** The goal to whose budget the agent's own cap on spending is set. */
      cappedFor: z.string().optional(),
      /** For its answers, if it takes one only as it starts. */
      schema: z.record(z.string(), z.unknown()).optional(),
      /** It was set up by another build of Reeve, or before it was trusted, so it starts again before its next turn. */
      outdated: z.boolean().optional(),
    })
    .nullable(),
  mode: Mode.nullable(),
  billing: Billing.optional(),

  /** Follows from the fields below and the open requests. */
  state: SessionState,
  link: Link,
  turn: Turn.nullable(),
  lastTurn: EndedTurn.optional(),
  /** Grows whenever `turn/list` has something new to say. */
  turnsRevision: z.number().optional(),
  checkpoints: CheckpointState.optional(),
  /** Where its conversation stood when its last turn had ended, if the agent can go back there. */
  point: ConversationPoint.nullish(),
  /** The id of the notice above which the agent remembers nothing. */
  clearedBy: z.string().nullish(),
  /** The agent's ids of the conversations that rewinds have moved it away from. */
  leftConversations: z.array(z.string()).optional(),
  goal: Goal.nullish(),
  reviewRounds: ReviewRounds.nullish(),
  /** The task that it works on. Until that `isOver`, only its requests alert. */
  task: z.object({ backlog: z.string(), id: z.string(), isOver: z.boolean().optional() }).nullish(),
  /** The session that delegated that task. */
  parent: Id.optional(),
  /** The keys of requests that are decided, and whose answers wait until its task has a place again. */
  heldAnswers: z.array(z.string()).optional(),
  /** Once it has delegated. */
  children: Children.optional(),
  /** Of a session that delegates: the most that a child may have. */
  authority: Settings.pick({ access: true, approvals: true, network: true, addDirs: true, sandbox: true })
    .required()
    .optional(),
  /** The run for which it was made, until that is on record. */
  awaitedRun: z.object({ id: z.string(), digest: z.string() }).nullish(),
  watch: WatchdogState.optional(),
  /** Oldest first. `agent` and `profile` are those of the last. */
  fallbacks: z.array(Fallback).optional(),
  /** The pids of its agent, while that is suspended and something waits for it. */
  suspended: z.array(z.number()).nullish(),
  workingSubagents: z.number(),
  /** The latest few, oldest first. `id` names its transcript. */
  subagents: z.array(z.object({ id: z.string(), name: z.string(), status: ItemStatus })),
  background: z.array(BackgroundTask).optional(),
  /** The latest few commands that the person has edited, by their items. The agent goes on reporting its own text. */
  editedCommands: z.array(z.object({ item: z.string(), command: z.string() })).optional(),
  untold: z.array(Untold).optional(),
  /** How many rewinds, discards and undos it has had. */
  rewinds: z.number().optional(),
  /** The next of those. While it is `preparing`, nothing has changed. From `writing` on, it is carried through. */
  rewinding: z.enum(['preparing', 'writing']).nullish(),
  /** A compaction waits for the next idle moment. */
  compactQueued: z.boolean(),
  /** A shutdown of the supervisor has paused its work: see `pausedParts`. */
  pausedWork: z
    .object({
      /** The next supervisor takes it up by itself. */
      goesOn: z.boolean(),
      /** The turn that it cut needs a word to go on, as no goal or run will send one. */
      turn: z.boolean(),
      /** The run that it ended. */
      run: z.string().optional(),
      messages: z.array(Id),
      /** Its rounds of review. */
      review: z.boolean().optional(),
    })
    .nullish(),
  /** Why the last start or turn failed, with the next step. */
  failure: z.string().nullable(),

  /** What it is doing, or how it ended: one line of the agent's text, not yet cleaned. */
  activity: z.string(),
  /** Set where the activity tells how the goal or a review came to rest, or that the work is merged. The next activity takes it away. */
  activityCause: z.enum(['goal', 'merge', 'review']).optional(),
  /** A turn has ended since the person last looked. */
  unread: z.boolean(),
  /** Put out of sight, whole and searchable. */
  archived: z.boolean().optional(),
  /** Kept at the top of its repository's sessions. */
  pinned: z.boolean().optional(),
  context: Context.nullable(),
  tokens: Tokens.nullable(),
  costUsd: z.number().nullable(),
  partialCost: Spent.shape.partialCost,
  /** The running turn, or else the last. */
  turnSpent: Spent.extend({ startedAt: Time }).nullable(),
  createdAt: Time,
  /** When it entered its state. */
  stateSince: Time,
});
export type Session = z.infer<typeof Session>;

export const TurnSpent = Spent.extend({ startedAt: Time, context: Context.nullable() });
export type TurnSpent = z.infer<typeof TurnSpent>;

/** Fills in Reeve's defaults, for an agent whose own config sets none. */
export function modeFrom(settings: Settings, model: string): Mode {
  const { effort = null, access = 'workspace', approvals = 'ask', addDirs = [], plan = false } = settings;
  return {
    model,
    effort,
    access,
    approvals,
    network: access === 'full' || Boolean(settings.network),
    addDirs,
    plan,
    sandboxed: access !== 'full' && Boolean(settings.sandbox),
  };
}

/** A mode that an earlier release reported does not say, and then only an agent's own sandbox was known. */
export function isSandboxed({ mode, capabilities }: Pick<Session, 'mode' | 'capabilities'>): boolean {
  if (!mode) return false;
  return mode.sandboxed ?? (capabilities.enforcement === 'sandbox' && mode.access !== 'full');
}

/** The supervisor alone tells `granted` from `ask` and recovers a browser, so those changes need not wait for the agent's turn to end. */
export function holdsAtOnce(
  { mode }: Pick<Session, 'mode'>,
  { approvals, browser, ...others }: Settings,
): boolean {
  const isAsking = (value?: Approvals) => value === 'ask' || value === 'granted';
  const isOwn = approvals ? isAsking(approvals) && isAsking(mode?.approvals) : browser !== undefined;
  return isOwn && Object.keys(others).length === 0;
}

/** `--approvals granted`. It needs nothing of the agent, so it begins and ends at once, also within a turn. */
export function isUnattended({ settings, mode, elsewhere }: Session): boolean {
  if (!mode || elsewhere || mode.approvals === 'never') return false;
  return (settings.approvals ?? mode.approvals) === 'granted';
}

/** A child never may, whatever it is given. */
export function mayDelegate({ settings, parent }: Pick<Session, 'settings' | 'parent'>): boolean {
  return Boolean(settings.delegate) && parent === undefined;
}

export function contextPercent({ used, size }: Context): number {
  return size > 0 ? Math.min(100, Math.round((used / size) * 100)) : 0;
}

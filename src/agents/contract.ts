/** What every adapter offers. Adapters translate and decide nothing: queueing and policy are the supervisor's. */

import type { AgentCommand, AgentReport, Billing, McpStatus } from '../model/agent.ts';
import type { BackgroundTask } from '../model/background.ts';
import type { Capabilities } from '../model/capabilities.ts';
import type { Decision } from '../model/decision.ts';
import type { Conversation, Elsewhere, NotReady } from '../model/elsewhere.ts';
import type { ItemContent } from '../model/item.ts';
import type { Image } from '../model/message.ts';
import type { McpServer, Profile } from '../model/profile.ts';
import type { RequestContent } from '../model/request.ts';
import type { ReviewTarget } from '../model/review.ts';
import type { AgentSettings, Context, Mode, Session, Settings } from '../model/session.ts';
import type { Spent } from '../model/spending.ts';
import type { FailureCause } from '../model/turn.ts';
import type { Cancel, Clock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import type { Log } from '../system/log.ts';
import type { Launch, OwnedProcess, Processes } from '../system/processes.ts';
import type { History } from './history.ts';
import type { Hooks } from './hooks.ts';

/** Where an agent is to be found, and which account it uses. */
export interface Installation {
  environment: Environment;
  /** From a profile, in place of the program on the PATH. */
  executable?: string;
}

/** What a profile or a flag may set. */
type Option = keyof Profile | 'home' | 'model' | 'effort';

export interface Agent {
  name: string;
  capabilities: Capabilities;
  /** For the docs: the adapters that it stands for, by major version. A session gets the capabilities of its own. */
  versions?: Record<number, Agent>;
  /** For the docs: what shows that a message has reached the model. */
  proofOfDelivery: string;
  /** The others are refused before a session starts. */
  options: Option[];
  /** The environment variables that locate its login and settings. They are stored with each session. */
  homeVariables: string[];
  /** Those of them that make it use this directory as its account's home. */
  environmentForHome(home: string): Environment;
  /** Matches the variables that hold its login. A session that has failed takes new ones from a command. */
  loginVariables?: RegExp;
  /** The program that would run. Throws a `Problem` if there is none. */
  locate(installation: Installation): string;
  /** It is there only as it comes with Reeve, and nothing tells of a login. */
  isUnused?(environment: Environment): boolean;
  /** It is the default only where the person uses no other, so that installing it changes nobody's. */
  isLastResort?: boolean;
  /** Never rejects: what is wrong is in the report. */
  inspect(installation: Installation): Promise<AgentReport>;
  /** What the person's own config gives a session in that directory, once they trust it. It starts nothing. */
  ownSettings?(installation: Installation, cwd: string): Promise<Settings>;
  /** Those that the person's own config enables in that directory, and none of a repository's. It starts none of them. */
  mcpServers?(installation: Installation, cwd: string): Promise<Record<string, McpServer>>;
  /**
   * The repository's own hooks and settings that it would load in this directory, a line each. Empty if there
   * are none, or if the person has trusted the repository in the agent itself.
   */
  untrustedSettings?(cwd: string, environment: Environment): string[];
  /** Where it takes settings, skills and instructions from in this directory, whether or not they exist. A run can pin them. */
  settingsPaths(cwd: string, environment: Environment): SettingsPath[];
  /**
   * Of the variables of the processes that Reeve 0.1 has left, by their keys, those of each process that the
   * session may have run in, without what the adapter had added.
   */
  variablesLeftBy?(session: LeftSession, byProcess: ByProcess): ByProcess;
  history?: History;
  hooks?: Hooks;
  /**
   * Reports each conversation that is loaded in a server of the person's, now and later, and keeps trying to
   * reach it. One is reported again whenever it stirs, with the home of the server's account.
   * `onTrouble` gets the cause and the next step, and null once it is reached again.
   */
  watchServer?(
    socket: string,
    onFound: (found: Conversation, home: string | undefined) => void,
    onTrouble: (why: string | null) => void,
  ): Cancel;
  /** With `watchServer`: the socket of the server that it starts by itself for the person's terminals. */
  backgroundSocket?(environment: Environment): string;
  /** With a sandbox, also an optional one: how to run a program inside the one that this mode has. */
  inSandbox?(launch: Launch, mode: CheckMode, installation: Installation): Launch;
  /** Its sandbox may let a command write the main checkout's `.git/commondir`, so the supervisor watches for that. */
  exposesCommondir?: 'from-main-checkout' | 'from-any-worktree';
  /**
   * Starts a conversation, or resumes one. Emits `identified` and `mode`, then whatever it missed, the
   * requests that are still open included, and then `opened`. Rejects with a `Problem` that says what to do.
   */
  open(options: OpenOptions, emit: Emit): Promise<Connection>;
}

/** A file, or a folder with all that is in it. */
export interface SettingsPath {
  path: string;
  /** Of a TOML or JSON file: the top-level keys that the agent writes by itself, and that change nothing it does. */
  ignoredKeys?: string[];
}

export type ByProcess = Record<string, Environment>;

/** Its `environment` has only the PATH and the `homeVariables`. */
export type LeftSession = Pick<Session, 'id' | 'environment'>;

/** The names of the conversations that Reeve holds beside a session, which are not offered for import. */
export const SIDE_CALL_NAMES = { pick: 'Reeve picks an answer', review: 'Reeve judges a goal' };

export type Emit = (event: AgentEvent) => void;

/** An agent that speaks the Agent Client Protocol, as config.toml names it. */
export interface AcpDefinition {
  command: string[];
  env: Environment;
  /** The person vouches that it asks before every edit and command. The protocol cannot make it. */
  asks: boolean;
  /** The id of the mode in which it does, which Reeve then keeps it in. */
  mode?: string;
}

/** What the supervisor lends to adapters. */
export interface AgentHost {
  processes: Processes;
  /** An owner-only directory with a short path. */
  sockets: string;
  /** An owner-only directory for what must outlast the supervisor, such as a server's password. */
  files: string;
  clock: Clock;
  log: Log;
}

export interface OpenOptions {
  /** Reeve's id for the session. */
  session: string;
  /** Null starts a new conversation. */
  agentSessionId: string | null;
  name: string;
  cwd: string;
  settings: AgentSettings;
  profile: Profile;
  /** The conversation was last opened with another profile. */
  profileChanged: boolean;
  /** The session's own. All that runs for it gets these variables, and no others: see `session-variables.ts`. */
  environment: Environment;
  /**
   * False if the person has declined the directory's `untrustedSettings`, which must then not be loaded.
   * Trusted or not, they never widen the mode.
   */
  trusted: boolean;
  /** A call that Reeve makes beside a session, such as a goal's review. */
  isSideCall?: boolean;
  /**
   * For a side call, which is never `trusted`: the person does trust the repository, so an agent
   * that cannot be kept from its settings may run with them.
   */
  mayLoadIfUnavoidable?: boolean;
  /** Whether a deny grant forbids this just now. An agent that can be made to ask call by call then raises it. */
  isForbidden?(content: RequestContent): boolean;
  /**
   * Joins a conversation that runs there, as it is. Such a connection changes no setting, answers only what it
   * is told to, and closing it interrupts nothing. What others say to the agent comes as `message` items.
   */
  elsewhere?: Elsewhere;
  /** With `elsewhere`: the transcript has all that happened before this time, so that need not be repeated. */
  knownUntil?: number;
  /** With `spendCap`: how much more it may spend. */
  spendCapUsd?: number;
  /** Where `structuredOutput` is `at-start`: the schema for every answer on this connection. */
  schema?: OutgoingMessage['schema'];
  /** To be told the process that Reeve runs it in, as soon as that is known. */
  onProcess?(process: OwnedProcess): void;
  /** Also takes away the tools that reach the network without asking. */
  offline?: boolean;
  /** Messages sent on an earlier connection. Each is owed a `delivered` or an `undelivered`. */
  unconfirmed: string[];
}

export interface OutgoingMessage {
  id: string;
  /** If it starts with the `/name` of one of the agent's `commands`, it calls that. */
  text: string;
  images?: Image[];
  /** A JSON Schema for the answer, which the text states too. An agent that cannot enforce one ignores it. */
  schema?: Record<string, unknown>;
  /**
   * What the model may do, and how it asks for more: to be given as instructions, apart from the person's words. An
   * agent that keeps them in its history gives them only if they `areNew`.
   */
  terms?: { text: string; areNew: boolean };
}

/**
 * The supervisor makes one call at a time, so each must settle as soon as the agent has taken it.
 * That proves nothing: what came of it arrives as events.
 */
export interface Connection {
  /** Starts a turn. Rejects with a `Refusal` if the agent is known not to have taken the message. */
  send(message: OutgoingMessage): Promise<void>;
  /** Joins the running turn. Rejects as `send` does. */
  steer(message: OutgoingMessage): Promise<void>;
  /** Ends the turn, its sub-agents, its commands and its wake-ups. Harmless when nothing runs. */
  interrupt(): Promise<void>;
  /** Compacts in a turn of its own. Called only between turns. */
  compact(): Promise<void>;
  /** Starts a review of the agent's own, as `send` starts a turn. Only with `nativeReview`. */
  review?(message: OutgoingMessage, target: ReviewTarget): Promise<void>;
  /**
   * Replaces all of the settings: one that is left out returns to its default. Emits `mode` before it
   * resolves. Called only between turns.
   */
  configure(settings: AgentSettings): Promise<void>;
  /** Ends one of its `background` tasks, and emits the rest. May be called at any time. */
  stopBackground?(id: string): Promise<void>;
  /** May be called at any time. */
  commands(): Promise<AgentCommand[]>;
  /** May be called at any time. */
  mcpStatus?(): Promise<McpStatus[]>;
  /**
   * Approving a plan that the agent waits on also leaves plan mode. Does nothing if the request is no longer open.
   * Only with `editCommand` may an approval carry a `command`, which must then run in place of the one asked for.
   */
  answer(key: string, decision: Decision): Promise<void>;
  /** Interrupts, and lets go of the agent. Rejects if work may still be running. No event follows either way. */
  close(): Promise<void>;
}

/** The agent said no. Any other failure of a call leaves it unknown whether the call took effect. */
export class Refusal extends Error {}

export type TurnOutcome =
  | { status: 'completed' | 'interrupted' }
  | {
      status: 'failed';
      reason: string;
      cause?: FailureCause;
      /** Only a new process would pick up the remedy, such as a new login. */
      needsRestart?: boolean;
      /** When the usage limit resets. Without it, the latest `rate-limit` event or the words must tell. */
      resetsAt?: number;
    };

export interface RaisedRequest {
  key: string;
  content: RequestContent;
  /** The id of the item that it holds up, so that the ledger can tell how that ended. */
  item?: string;
  subagent: string | null;
  blocking: boolean;
  /** Raised only for `screened`: the agent would have gone ahead. Unless a deny grant forbids it, it is approved. */
  withinMode?: boolean;
  /** An `ask` rule in the agent's settings calls for it, so no mode approves it. A grant still may. */
  askedByRule?: boolean;
  /** For all its `editCommand`, the agent can run this one only as it is. */
  isFixed?: boolean;
}

export type AgentEvent =
  /** Again whenever the agent moves to a new conversation, as after `/clear`. */
  | { type: 'identified'; agentSessionId: string }
  /** `turn` tells how the latest turn stands, if there ever was one. Commands and sub-agents can outlast it. */
  | {
      type: 'opened';
      turn: 'running' | TurnOutcome | null;
      openRequests: string[];
      hasBackgroundWork: boolean;
      /** It was rejoined as another build of Reeve had set it up, so no further turn may start on this connection. */
      isOutdated?: boolean;
      /** Those of the version that runs, where that makes a difference. */
      capabilities?: Capabilities;
    }
  /** The agent went away by itself. No event follows. */
  | { type: 'lost'; reason: string }
  /** What drove a watched conversation has ended for good, so Reeve may take it over. No event follows. */
  | { type: 'released' }
  /** Of a watched conversation, whenever that changes. Null once `send` would begin a turn, as is assumed at first. */
  | { type: 'readiness'; notReady: NotReady | null }
  | { type: 'mode'; mode: Mode }
  /** An agent may start a turn unasked. */
  | { type: 'turn-started' }
  | { type: 'turn-ended'; outcome: TurnOutcome }
  /**
   * Only with `rewind`: what `History.fork` needs to copy the conversation as it stands, or null while that is
   * empty. It comes before `opened`, unless a turn runs, and before every `turn-ended`.
   */
  | { type: 'point'; mark: string | null }
  /** One of its own commands has emptied its context. */
  | { type: 'cleared' }
  | { type: 'subagents'; working: number }
  /** All that it has left running or has scheduled, whenever that changes, and before `opened` if there is any. */
  | { type: 'background'; tasks: BackgroundTask[] }
  | { type: 'billing'; billing: Billing }
  | { type: 'item'; item: ItemContent }
  | { type: 'delta'; item: string; text: string }
  /** There is proof that the message is in the model's input. */
  | { type: 'delivered'; message: string }
  /** `missed`: its turn was over. `dropped`: the agent discarded it unread. `unknown`: no proof either way. */
  | { type: 'undelivered'; message: string; cause: 'missed' | 'dropped' | 'unknown' }
  | { type: 'request'; request: RaisedRequest }
  | { type: 'request-closed'; key: string }
  /** Under `auto` approvals, the agent's own reviewer has decided something that was never raised. */
  | { type: 'auto-decided'; request: RaisedRequest; decision: Decision }
  | { type: 'context'; context: Context | null }
  /**
   * A running total. The supervisor adds up how each `counter` grows, so a repeat counts once. A total
   * that may have started over needs a new counter, and no two counters may hold the same spending.
   */
  | { type: 'spent'; counter: string; total: Spent }
  /** Of the limit that binds this session. */
  | { type: 'rate-limit'; usedPercent: number; resetsAt: number | null; isOverage?: boolean }
  /** Attempts that share an `id` are shown as one notice. `resetsAt`: it waits for a usage limit until then. */
  | { type: 'retrying'; id: string; reason: string; resetsAt?: number }
  | { type: 'compacting' }
  | { type: 'compacted'; before: Context | null; after: Context | null }
  /** Made by `mcpFailure`. */
  | { type: 'mcp-failed'; server: string; cause: string }
  | { type: 'warning'; text: string };

/** The restrictions that hold in `sessionCwd` hold too for a check that runs elsewhere. */
export type CheckMode = Mode & Pick<AgentSettings, 'sandbox'> & { sessionCwd?: string };

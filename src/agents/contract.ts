/** What every adapter offers. Adapters translate and decide nothing: queueing and policy are the supervisor's. */
import type { AgentReport } from '../model/agent.ts';
import type { Decision } from '../model/decision.ts';
import type { ItemContent } from '../model/item.ts';
import type { RequestContent } from '../model/request.ts';
import type { Context, Mode, Settings, Tokens } from '../model/session.ts';
import type { Clock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import type { Log } from '../system/log.ts';
import type { Processes } from '../system/processes.ts';

export interface Capabilities {
  /** A message can join a running turn. Without it, a steer waits for the turn to end. */
  steer: boolean;
  /** A denial can carry its reason. Without it, the supervisor sends the reason as a message. */
  denialReason: boolean;
}

export interface Agent {
  name: string;
  capabilities: Capabilities;
  /** The environment variables that locate its login and settings. They are stored with each session. */
  homeVariables: string[];
  /** The program that would run. Throws a `Problem` if there is none. */
  locate(environment: Environment): string;
  /** Never rejects: what is wrong is in the report. */
  inspect(environment: Environment): Promise<AgentReport>;
  /**
   * Starts a conversation, or resumes one. Emits `identified`, then whatever it missed, the requests
   * that are still open included, and then `opened`. Rejects with a `Problem` that says what to do.
   */
  open(options: OpenOptions, emit: (event: AgentEvent) => void): Promise<Connection>;
}

/** What the supervisor lends to adapters. */
export interface AgentHost {
  processes: Processes;
  /** An owner-only directory with a short path. */
  sockets: string;
  clock: Clock;
  log: Log;
}

export interface OpenOptions {
  /** Null starts a new conversation. */
  agentSessionId: string | null;
  name: string;
  cwd: string;
  settings: Settings;
  environment: Environment;
  /** Messages sent on an earlier connection. Each is owed a `delivered` or an `undelivered`. */
  unconfirmed: string[];
}

export interface OutgoingMessage {
  id: string;
  text: string;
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
  /** Ends the turn, its sub-agents and its commands. Harmless when nothing runs. */
  interrupt(): Promise<void>;
  /** Compacts in a turn of its own. Called only between turns. */
  compact(): Promise<void>;
  /** Does nothing if the request is no longer open. */
  answer(key: string, decision: Decision): Promise<void>;
  /** Interrupts, and lets go of the agent. Rejects if work may still be running. No event follows either way. */
  close(): Promise<void>;
}

/** The agent said no. Any other failure of a call leaves it unknown whether the call took effect. */
export class Refusal extends Error {}

export type TurnOutcome =
  | { status: 'completed' | 'interrupted' }
  /** With `needsRestart`, only a new process would pick up the remedy, such as a new login. */
  | { status: 'failed'; reason: string; needsRestart?: boolean };

export interface RaisedRequest {
  key: string;
  content: RequestContent;
  subagent: string | null;
  blocking: boolean;
}

export type AgentEvent =
  | { type: 'identified'; agentSessionId: string }
  /** `turn` tells how the latest turn stands, if there ever was one. Commands and sub-agents can outlast it. */
  | {
      type: 'opened';
      turn: 'running' | TurnOutcome | null;
      openRequests: string[];
      hasBackgroundWork: boolean;
    }
  /** The agent went away by itself. No event follows. */
  | { type: 'lost'; reason: string }
  | { type: 'mode'; mode: Mode }
  /** An agent may start a turn unasked. */
  | { type: 'turn-started' }
  | { type: 'turn-ended'; outcome: TurnOutcome }
  | { type: 'subagents'; working: number }
  | { type: 'item'; item: ItemContent }
  | { type: 'delta'; item: string; text: string }
  /** There is proof that the message is in the model's input. */
  | { type: 'delivered'; message: string }
  /** `missed`: its turn was over. `dropped`: the agent discarded it unread. `unknown`: no proof either way. */
  | { type: 'undelivered'; message: string; cause: 'missed' | 'dropped' | 'unknown' }
  | { type: 'request'; request: RaisedRequest }
  | { type: 'request-closed'; key: string }
  /** Totals for the whole session. */
  | { type: 'usage'; context: Context | null; tokens: Tokens; costUsd: number | null }
  | { type: 'rate-limit'; usedPercent: number; resetsAt: number | null }
  /** Attempts that share an `id` are shown as one notice. */
  | { type: 'retrying'; id: string; reason: string }
  | { type: 'compacting' }
  | { type: 'compacted'; before: Context | null; after: Context | null }
  | { type: 'warning'; text: string };

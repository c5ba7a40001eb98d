/** What an adapter offers so that a session in the person's own terminal can report to Reeve. */
import type { Conversation, Elsewhere } from '../model/elsewhere.ts';
import type { Environment } from '../system/environment.ts';

/** Begins an output that is not to be printed. The JSON string after it goes to stderr, with the exit code that wakes the agent. */
export const WAKE = 'wake ';

/** One run of a hook. */
export interface HookCall {
  /** It stays the same when the hook calls again, after a crash of the supervisor. */
  id: string;
  startedAt: number;
  environment: Environment;
  /** What the agent gave the hook. */
  input: string;
}

export interface HookCaller {
  /** Aborted when the hook has gone. */
  signal: AbortSignal;
  /** Nothing waits for this hook, so it should call the next supervisor if this one is lost. */
  askToComeBack(): void;
}

export interface Sighted {
  conversation: Pick<Conversation, 'agentSessionId' | 'title' | 'cwd'>;
  elsewhere: Elsewhere;
  /**
   * Hands the call to the connection that `open` gave for `elsewhere`, if there is one. Resolves with what the
   * hook is to print. An empty text decides nothing.
   */
  deliver(caller: HookCaller): Promise<string>;
}

export interface HookSettings {
  file: string;
  /** `outdated`: some are missing, or they run another command. */
  state: 'installed' | 'outdated' | 'absent';
}

/** Those that touch the settings throw a `Problem` that says what to do, and have then changed nothing. */
export interface Hooks {
  /** Makes the person's settings run this shell command, in place of any that Reeve put there before. */
  install(environment: Environment, command: string): HookSettings;
  remove(environment: Environment): HookSettings;
  inspect(environment: Environment, command: string): HookSettings;
  /** Those in the settings report, but cannot both begin and stop a goal's turns. */
  areTooOldForGoals(environment: Environment): boolean;
  /** Null if the call does not come from a person's terminal. Connections that it makes obsolete are released. */
  sight(call: HookCall): Sighted | null;
}

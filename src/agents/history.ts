/** What an adapter offers so that conversations can come into Reeve, and go back out. */
import type { Conversation } from '../model/elsewhere.ts';
import type { ItemContent } from '../model/item.ts';
import type { Environment } from '../system/environment.ts';

/** One stored conversation, and the account that it is in. */
export interface Stored {
  agentSessionId: string;
  cwd: string;
  environment: Environment;
  executable?: string;
  /** The session last ran with its directory's own settings, so they may be loaded. */
  trusted?: boolean;
}

export interface Driver {
  /** Completes "it runs in …", as in `claude, pid 4711`. */
  where: string;
  /** False where the agent leaves only hints, such as its interface running in the same directory. */
  isCertain: boolean;
}

/** Every call rejects with a `Problem` that says what to do. None changes what was said in a conversation. */
export interface History {
  /** The newest first, without sub-agents and without the conversations that Reeve held aside. */
  list(account: Pick<Stored, 'environment' | 'executable'>, most: number): Promise<Conversation[]>;
  /** All of its own items, finished and oldest first, with the person's messages. Each read gives the same ids. */
  read(stored: Stored): Promise<{ items: ItemContent[]; model: string | null }>;
  /** A process other than Reeve's own that has it open. It is asked often, so it must be quick. */
  driver(stored: Stored): Promise<Driver | null>;
  /**
   * Copies it, and returns the id of the copy, which `open` can resume. It touches no file of the person's.
   * `upTo` is the mark of a `point` event: later turns are left out, and one of them may still be running.
   * `into` is where the copy will work, if that is another working tree of the repository.
   */
  fork(stored: Stored, upTo?: string, into?: string): Promise<string>;
  /** Only for an agent that ties a conversation to its directory. False if it cannot go there. */
  move?(stored: Stored, into: string): Promise<boolean>;
  /** The arguments with which the agent's program opens it for a person. Called once Reeve has let go of it. */
  interfaceArgs(stored: Stored): Promise<string[]>;
}

/** What a preset and an entry in config.toml both come down to. */
import type { AgentSettings } from '../../model/session.ts';
import type { Launch } from '../../system/processes.ts';
import type { Dialect } from './dialect.ts';
import type { Greeting } from './protocol.ts';

export interface Starter {
  name: string;
  /** The files and folders that it may load from a repository. */
  settings: string[];
  /** What to do if its process does not answer. */
  ifBroken: string;
  /** Those that it may speak. Only its answer to the handshake tells which. */
  dialects: Dialect[];
  launch(): Promise<Launch>;
  mannerFor(greeting: Greeting): Manner;
}

/** How to deal with the agent at the other end of one connection. */
export interface Manner {
  dialect: Dialect;
  /** The mode that Reeve keeps it in, outside plan mode. */
  askingMode: string | undefined;
  /** A whole sentence. */
  howToLogIn: string;
  /** What Reeve cannot guarantee for a session with these settings. */
  warnings(settings: AgentSettings): string[];
  /** Why it would not ask just now, for a session that counts on that. */
  whyUnasked?(): string | null;
}

import type { Capabilities } from '../../../model/capabilities.ts';
import type { AgentSettings } from '../../../model/session.ts';
import type { Environment } from '../../../system/environment.ts';
import type { OpenOptions } from '../../contract.ts';
import type { Program } from '../../installation.ts';
import type { Dialect } from '../dialect.ts';

/** All that Reeve must know to drive one ACP agent with no config. Its name is its program's `command`. */
export interface Preset {
  program: Program;
  /** What starts it as an ACP agent that asks, whatever its settings allow. */
  start(context: StartContext): { args: string[]; env?: Environment };
  dialect: Dialect & { askingMode: string };
  /**
   * Allow-lists that `start` cannot overrule, a line each that names the file. While there is one, a session
   * that counts on being asked is refused.
   */
  unaskedRules?(cwd: string, environment: Environment): string[];
  /** What else Reeve cannot guarantee there, for a session that started so and has these settings now. */
  warnings?(started: OpenOptions, now: AgentSettings): string[];
  /** The files and folders that it loads from a repository. They need the person's trust. */
  settings: string[];
  /** The variable that moves its login and settings. */
  homeVariable: string;
  loginVariables: RegExp;
  /** A whole sentence. */
  howToLogIn: string;
  /** Where it differs from any ACP agent. */
  capabilities?: Partial<Capabilities>;
  caveats?: string[];
}

export interface StartContext {
  environment: Environment;
  /** An owner-only directory that no session may write, for files that the arguments name. */
  files: string;
  /** A path in `files` for what the agent reads only as it starts. It is removed once the session has opened. */
  secretsFile: string;
  /** By now its directory's `settings` are trusted, or there are none. */
  session: OpenOptions;
}

/** What a profile adds to an agent. It is read from config.toml each time, and never stored. */
export interface Profile {
  /** In place of the program on the PATH. */
  executable?: string;
  /** Over the session's own variables. The supervisor applies it, for every agent. */
  env?: Record<string, string>;
  /** Added to the agent's own instructions. */
  instructions?: string;
  /** Beside those in the agent's own config. */
  mcp?: Record<string, McpServer>;
  /** Set by the supervisor alone: the `DELEGATION_SERVER` in `mcp` is Reeve's own, so its tools need no asking. */
  delegates?: boolean;
  forbidTools?: string[];
  contextWindow?: number;
  /** The size of the context at which the agent compacts by itself. */
  compactTokens?: number;
  /** Which of the agent's own agents leads the conversation, outside plan mode. */
  primaryAgent?: string;
  /** Further keys of the agent's own config. One that would widen access, or undo what Reeve sets, is refused. */
  config?: Record<string, unknown>;
  /** `fast`, or a service tier that the agent knows. */
  tier?: string;
}

/** `env` and `headers` may hold tokens, so they never go into an argument, a log or a notice. */
export type McpServer =
  | { command: string; args: string[]; env: Record<string, string> }
  | { url: string; headers: Record<string, string> };

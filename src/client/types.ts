// All that `import … from 'reeve'` offers. It is a promise: add to it, and never take anything away.
// The build ships this file as the package's declarations, so it holds only types and imports nothing.

export interface Session {
  id: string;
  name: string;
  agent: string;
  cwd: string;
  /** Its repository, which all worktrees share. Outside git, the directory. */
  repo: string;
  archived: boolean;
  pinned: boolean;
  state: 'starting' | 'working' | 'needs-you' | 'idle' | 'failed' | 'stopped';
  /** Why it failed, with the next step. */
  failure: string | null;
  context: { used: number; size: number } | null;
  costUsd: number | null;
  /** Only if the cost leaves out tokens, as those of a reviewer that reports none. */
  partialCost?: { unpricedTokens: number };
}

/** Its texts are the agent's own. Clean them before they reach a terminal. */
export interface Request {
  id: string;
  /** The id of its session. */
  session: string;
  kind: string;
  summary: string;
  digest: string;
  command?: string;
  diff?: string;
  questions?: { text: string; options: { label: string }[] }[];
}

export interface Item {
  kind: string;
  text: string;
}

export type Decision =
  | { type: 'approve' }
  | { type: 'deny'; reason?: string }
  /** For each question in order: the labels picked, or the text typed. */
  | { type: 'answer'; answers: string[][] };

export interface StartOptions {
  /** The first message. */
  text?: string;
  /** By default, the current directory. */
  cwd?: string;
  /** An agent or a profile. */
  agent?: string;
  name?: string;
  model?: string;
  access?: 'read-only' | 'workspace' | 'full';
  approvals?: 'ask' | 'strict' | 'never' | 'granted' | 'auto';
  /** Confine its commands, and do not ask about those. */
  sandbox?: boolean;
  worktree?: boolean;
  /** The branch, tag or commit at which its worktree begins. It implies one. */
  base?: string;
}

export interface RewindOptions {
  /** To before this turn; by default the last. `undo` takes back the last rewind, discard or undo. */
  to?: number | 'undo';
  /** With `undo`: the `number` of an earlier one, of which the files come back. */
  undoes?: number;
  scope?: 'both' | 'files' | 'conversation';
  /** Only says what would happen. */
  dryRun?: boolean;
  /** Otherwise it waits for the end of a running turn. */
  interrupt?: boolean;
  /** What becomes of a file, by its path. */
  choices?: Record<string, 'keep' | 'restore'>;
  /** For the files in doubt that `choices` does not name. */
  otherwise?: 'keep' | 'restore';
}

/** Its texts may be the agent's own. Clean them before they reach a terminal. */
export interface Rewind {
  /** Unless it is `done`, nothing has changed. */
  outcome: 'done' | 'preview' | 'in-doubt';
  number: number | null;
  turns: number[];
  /** Of the first of those turns. */
  message: string;
  /** What the rewind does to each. Paths are relative to the session's directory. */
  files: {
    path: string;
    change: 'add' | 'update' | 'delete';
    added: number;
    removed: number;
    doubt: 'same-lines' | 'unknown-author' | null;
  }[];
  /** The paths in doubt that have no choice. */
  undecided: string[];
  /** The files that could not be written. */
  failed: { path: string; reason: string }[];
  commits: { id: string; subject: string }[];
  /** An agent that cannot be `rewound` is `told` what was undone. */
  conversation: 'rewound' | 'told' | 'kept';
  /** What is not covered, and what else follows. */
  notes: string[];
}

/** A session is named by its id or its name. A call rejects with an `Error` that gives the cause and the next step. */
export interface Client {
  /** Those that are not archived, or else only those that are. */
  sessions(options?: { archived?: boolean }): Promise<Session[]>;
  start(options: StartOptions): Promise<Session>;
  /** Steers the running turn, or starts one. A follow-up waits for a turn of its own. */
  send(session: string, text: string, options?: { followUp?: boolean }): Promise<void>;
  interrupt(session: string): Promise<void>;
  /** Takes back its turns: files, conversation or both. While a file in doubt has no choice, it changes nothing. */
  rewind(session: string, options?: RewindOptions): Promise<Rewind>;
  /** Puts it out of sight, whole. Rejects while it works or asks. A message brings it back. */
  archive(session: string): Promise<void>;
  unarchive(session: string): Promise<void>;
  /** Resolves once it has nothing left to do, has failed or needs a person. */
  wait(session: string): Promise<Session>;
  transcript(session: string): Promise<Item[]>;
  /** The open requests of all sessions, oldest first. */
  inbox(): Promise<Request[]>;
  /** Rejects if the request has changed or been answered since it was read. */
  decide(request: Request, decision: Decision): Promise<void>;
  /** The sessions go on. */
  close(): void;
}

export interface ConnectOptions {
  /** Says which supervisor, by `REEVE_HOME`, and is what agents are started with. By default, the process's own. */
  env?: Record<string, string | undefined>;
}

/** Connects to this machine's supervisor, which is started if need be. */
export declare function connect(options?: ConnectOptions): Promise<Client>;

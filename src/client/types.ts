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
  goal: Goal | null;
  /** The id of the session that delegated its task. */
  parent: string | null;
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
  /** With `command`, that runs in place of the one asked for. Rejects if the agent cannot take it. */
  | { type: 'approve'; command?: string }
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

export interface Budget {
  usd: number | null;
  tokens: number;
  ms: number;
  turns: number;
  failures: number;
}

export interface GoalOptions {
  objective: string;
  /** Commands that must exit with 0. */
  checks?: string[];
  /** Sentences that a read-only reviewer judges. */
  statements?: string[];
  budget?: Partial<Budget>;
  /** No check runs once one of these files has changed. */
  pins?: string[];
  /** An agent or a profile, for the statements. */
  reviewer?: string;
}

export interface Goal {
  id: string;
  objective: string;
  state: 'active' | 'paused' | 'needs-you' | 'reported-done' | 'verified' | 'exhausted' | 'cleared';
  reason: string | null;
  criteria: { type: 'check' | 'statement'; text: string; passed: boolean | null; evidence: string | null }[];
  budget: Budget;
  used: Budget;
}

/** It needs `text`, which is one turn, or a `goal`, which follows that turn. */
export interface WorkOptions extends StartOptions {
  goal?: GoalOptions;
  /** A JSON Schema that the answer must meet. */
  schema?: Record<string, unknown>;
  timeoutMs?: number;
}

export interface RunOptions extends WorkOptions {
  /** Under the same id, it goes on and repeats nothing. */
  id?: string;
  /** Leaves a request to the inbox, rather than end as `needs-you`. */
  wait?: boolean;
}

export interface Receipt {
  id: string;
  state: 'running' | 'done' | 'failed' | 'needs-you' | 'timed-out' | 'interrupted';
  reason: string | null;
  session: string;
  /** Null unless it is done. */
  answer: string | null;
  /** With a schema, the answer as a value. */
  output: unknown;
  /** The request that ended it. */
  request: Request | null;
  goal: Goal | null;
  usage: { tokens: { input: number; output: number } } & Pick<Session, 'costUsd' | 'partialCost'>;
}

export interface TaskOptions extends WorkOptions {
  id?: string;
  backlog?: string;
  after?: string[];
  /** They must pass before it lands. Without a `goal`, they make `text` the objective of one. */
  checks?: string[];
  land?: Task['land'];
  /** It lands only once this agent has no findings left. */
  review?: { agent: string; fix?: boolean; rounds?: number };
}

export interface Task {
  id: string;
  backlog: string;
  title: string;
  state: 'waiting' | 'working' | 'needs-you' | 'landing' | 'done' | 'failed' | 'skipped' | 'cancelled';
  session: string | null;
  after: string[];
  /** What it waits for, or why it is not done. */
  reason: string | null;
  agent: string | null;
  land: 'merge' | 'pr' | 'none';
  /** With which it landed. */
  commit: string | null;
  tokens: { input: number; output: number };
  costUsd: number | null;
}

/** As the flags of `reeve backlog load`. */
export interface LoadOptions extends Pick<TaskOptions, 'backlog' | 'checks' | 'land' | 'agent' | 'cwd'> {
  dryRun?: boolean;
  parallel?: number;
}

export interface LoadedTask extends Pick<Task, 'id' | 'backlog' | 'after' | 'agent' | 'land'> {
  /** One that has `started` is left as it is. One that is `ticked` counts as done, and one that is `not-in-file` still waits. */
  change: 'added' | 'updated' | 'unchanged' | 'started' | 'ticked' | 'not-in-file';
}

/** As the flags of `reeve land`. */
export interface LandOptions {
  checks?: string[];
  into?: string;
  squash?: boolean;
  message?: string;
  pullRequest?: boolean;
  handBack?: boolean;
  keep?: boolean;
  unverified?: boolean;
}

export interface Landing {
  outcome:
    | 'landed'
    | 'nothing-to-land'
    | 'pull-request'
    | 'pushed'
    | 'conflict'
    | 'check-failed'
    | 'unverified'
    | 'refused'
    | 'cancelled';
  commit: string | null;
  reason: string | null;
  conflicts: string[];
  failedCheck: { command: string; exitCode: number | null; evidence: string } | null;
}

/** Later versions may add types. */
export type Event =
  /** It is new, or has changed. */
  | { type: 'session'; session: Session }
  | { type: 'session-removed'; id: string }
  | { type: 'request'; request: Request }
  | { type: 'request-closed'; id: string }
  | { type: 'task'; task: Task }
  /** It is finished, in the transcript of the session with that id. */
  | { type: 'item'; session: string; item: Item };

export interface EventOptions {
  /** The sessions whose items are wanted too, from the latest page of each. */
  transcripts?: string[];
  signal?: AbortSignal;
}

/** The supervisor does the work, which goes on if the program ends. A task is named by its id, or as `night/cart`. */
export interface UnattendedCalls {
  /** Resolves once the run has ended, however it did. */
  run(options: RunOptions): Promise<Receipt>;
  receipt(run: string): Promise<Receipt>;
  /** Starts on it, and `wait` waits for it. `follows` is the id of the session's finished goal, if it has one. */
  setGoal(session: string, goal: GoalOptions & { follows?: string }): Promise<Goal>;
  /** Keeps it going, with an objective taken from the person's own messages. The result shows that. */
  autoGoal(session: string, terms?: Omit<GoalOptions, 'objective'>): Promise<Goal>;
  goal(session: string): Promise<Goal | null>;
  pauseGoal(session: string): Promise<Goal>;
  resumeGoal(session: string): Promise<Goal>;
  /** Adds to its budgets, so that an exhausted goal or run goes on. With none named, it has its first ones afresh. */
  extendGoal(session: string, budget?: Partial<Budget>): Promise<void>;
  clearGoal(session: string): Promise<void>;
  addTask(options: TaskOptions): Promise<Task>;
  /** Takes a TOML or JSON file or a Markdown checklist, and gives its tasks in the order in which they start. */
  loadBacklog(file: string, options?: LoadOptions): Promise<LoadedTask[]>;
  /** Of one backlog, or of all. */
  tasks(backlog?: string): Promise<Task[]>;
  /** Resolves once no task can go on without a person. */
  waitForBacklog(backlog?: string): Promise<Task[]>;
  retryTask(task: string): Promise<void>;
  cancelTask(task: string): Promise<void>;
  /** Tests its work as it will be on the target, and puts it there. Resolves once that has ended, however it did. */
  land(session: string, options?: LandOptions): Promise<Landing>;
  cancelLanding(session: string): Promise<void>;
}

/** A session is named by its id or its name. A call rejects with an `Error` that gives the cause and the next step. */
export interface Client extends UnattendedCalls {
  /** Those that are not archived, or else only those that are. */
  sessions(options?: { archived?: boolean }): Promise<Session[]>;
  start(options: StartOptions): Promise<Session>;
  /** Steers the running turn, or starts one. A follow-up waits for a turn of its own, as does a message with an `effort`. */
  send(session: string, text: string, options?: { followUp?: boolean; effort?: string }): Promise<void>;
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
  /** Begins with the sessions, open requests and tasks as they are. It ends with the loop, the signal or `close`. */
  events(options?: EventOptions): AsyncIterable<Event>;
  /** The sessions go on. */
  close(): void;
}

export interface ConnectOptions {
  /** Says which supervisor, by `REEVE_HOME`, and is what agents are started with. By default, the process's own. */
  env?: Record<string, string | undefined>;
}

/** Connects to this machine's supervisor, which is started if need be. */
export declare function connect(options?: ConnectOptions): Promise<Client>;

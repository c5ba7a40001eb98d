import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import type { McpServer, Profile } from '../model/profile.ts';
import { Trouble } from '../model/pull-request.ts';
import { Access, Approvals } from '../model/session.ts';
import { BrowserTable } from './browser-table.ts';
import { parseAge, parseDuration } from './duration.ts';
import { choice, oneOrMore, readWith, Switch, Text, table } from './fields.ts';

const Keys = z.union(
  [z.string().transform((key) => [key]), z.array(z.string())],
  'this must be a key, or a list of keys.',
);

/** TOML reads the dotted id `session.steer` as a table in a table. */
const Bindings = z
  .record(z.string(), z.union([Keys, z.record(z.string(), Keys)], 'this must be a key, or a list of keys.'))
  .transform((groups): Record<string, string[]> => {
    const entries = Object.entries(groups).flatMap(([group, value]) =>
      Array.isArray(value)
        ? [[group, value]]
        : Object.entries(value).map(([name, keys]) => [`${group}.${name}`, keys]),
    );
    return Object.fromEntries(entries);
  });

const Trimmed = Text.trim();
const WholePath = Trimmed.regex(/^[/~]/, 'this must be a whole path, or start with ~.');
const Words = z.array(z.string(), 'this must be a list of texts, as in ["a", "b"].');
const Texts = z.record(z.string(), z.string('this must be text, in quotes.'));
const Variables = Texts.default({});

const McpEntry = table({
  command: Trimmed.optional(),
  args: Words.default([]),
  env: Variables,
  url: Trimmed.optional(),
  headers: Variables,
})
  .refine(({ command, url }) => Boolean(command) !== Boolean(url), 'this needs either a command or a url.')
  .refine(
    ({ url, headers }) => url || Object.keys(headers).length === 0,
    'headers are for a server with a url. One with a command takes env.',
  )
  .transform(
    ({ command = '', args, env, url, headers }): McpServer =>
      url ? { url, headers } : { command, args, env },
  );

const Tokens = z.int('this must be a whole number of tokens.').min(1000, 'this must be at least 1000.');

const NamedProfile = table({
  agent: Trimmed,
  executable: Trimmed.optional(),
  home: WholePath.optional(),
  model: Trimmed.optional(),
  effort: Trimmed.optional(),
  access: choice(Access.options).optional(),
  approvals: choice(Approvals.options).optional(),
  sandbox: Switch.optional(),
  env: Texts.optional(),
  instructions: Trimmed.optional(),
  mcp: z.record(z.string(), McpEntry).optional(),
  forbid_tools: Words.optional(),
  context_window: Tokens.optional(),
  compact_tokens: Tokens.optional(),
  primary_agent: Trimmed.optional(),
  config: z.record(z.string(), z.unknown(), "this must be a table of the agent's own keys.").optional(),
  tier: Trimmed.optional(),
  fallback: Trimmed.optional(),
}).transform(({ agent, home, model, effort, access, approvals, sandbox, ...others }) => {
  const { forbid_tools, context_window, compact_tokens, primary_agent, fallback, ...rest } = others;
  const profile: Profile = {
    ...rest,
    forbidTools: forbid_tools,
    contextWindow: context_window,
    compactTokens: compact_tokens,
    primaryAgent: primary_agent,
  };
  return { agent, home, fallback, defaults: { model, effort, access, approvals, sandbox }, profile };
});
export type NamedProfile = z.infer<typeof NamedProfile>;

const AcpAgent = table({
  command: Words.min(1, 'this needs at least the program.'),
  env: Variables,
  asks: Switch.optional(),
  mode: Text.optional(),
}).transform(({ command, env, asks, mode }) => ({ command, env, asks: asks ?? mode !== undefined, mode }));

const LONGEST_DAYS = 14;
const DURATION = 'this must be a time in quotes, as in "5m" or "1h30m", or "off".';

function isOff(value: unknown): boolean {
  return value === false || (typeof value === 'string' && value.trim().toLowerCase() === 'off');
}

/** Null when it is turned off. */
function orOff<T>(schema: z.ZodType<T>) {
  return z.preprocess((value) => (isOff(value) ? null : value), schema.nullable());
}

const Timeout = readWith(z.string(DURATION), parseDuration).refine(
  (ms) => ms >= 1000 && ms <= LONGEST_DAYS * 86_400_000,
  `this must be from 1s to ${LONGEST_DAYS}d, or "off".`,
);

const KEEP = 'this must be a time of at least a day in quotes, as in "90d", or "forever".';
/** Null keeps everything. */
const Keep = z.preprocess(
  (value) => (typeof value === 'string' && /^\s*forever\s*$/i.test(value) ? null : value),
  readWith(z.string(KEEP), parseAge)
    .refine((ms) => ms >= 86_400_000, KEEP)
    .nullable(),
);

const PERCENT = 'this must be a whole percentage from 10 to 99, as in 80, or "off".';
const Percent = z.preprocess(
  (value) => (typeof value === 'string' ? Number(value.replace(/%\s*$/, '')) : value),
  z.int(PERCENT).min(10, PERCENT).max(99, PERCENT),
);

const CHARACTERS = `this must be a whole number of characters from 10000 to ${LIMITS.itemLength}, or "off".`;
const Characters = z.int(CHARACTERS).min(10_000, CHARACTERS).max(LIMITS.itemLength, CHARACTERS);

const Watchdogs = table({
  stall_after: orOff(Timeout).prefault('10m'),
  turn_limit: orOff(Timeout).prefault('off'),
  output_limit: orOff(Characters).prefault(1_000_000),
  compact_at: orOff(Percent).prefault('off'),
  resume_after_limit: Switch.default(false),
  browser: BrowserTable.optional(),
}).transform((keys) => ({
  stallMs: keys.stall_after,
  turnLimitMs: keys.turn_limit,
  outputLimit: keys.output_limit,
  compactAt: keys.compact_at,
  resumeAfterLimit: keys.resume_after_limit,
  browser: keys.browser,
}));
export type WatchdogConfig = z.infer<typeof Watchdogs>;

const Preparation = {
  copy: z
    .array(
      Trimmed.regex(/^(?![/~])(?!(.*\/)?\.\.(\/|$))/, 'this must be a path inside the repository.'),
      'this must be a list of files, as in [".env"].',
    )
    .optional(),
  /** Empty turns it off for one repository. */
  setup: z.string('this must be a command line, in quotes.').trim().optional(),
  teardown: z.string('this must be a command line, in quotes.').trim().optional(),
  setup_timeout: Timeout.optional(),
  /** False runs the two with the person's rights, also on what a sandboxed agent has written. */
  sandbox: Switch.optional(),
};
const Worktrees = table({
  directory: WholePath.optional(),
  ...Preparation,
  in: z.record(z.string(), table(Preparation)).default({}),
});

const CHECKS = 'this must be a list of command lines, as in ["npm test"].';
const PATTERNS = 'this must be a list of patterns, as in ["prisma/**"].';
const WayToLand = {
  checks: oneOrMore(z.array(Trimmed, CHECKS)).optional(),
  check_timeout: Timeout.optional(),
  sandbox: Switch.optional(),
  setup_inputs: oneOrMore(z.array(Trimmed, PATTERNS)).optional(),
  squash: Switch.optional(),
  pr: Switch.optional(),
  hand_back: Switch.optional(),
};
const Landing = table({ ...WayToLand, in: z.record(z.string(), table(WayToLand)).default({}) });

const FOLLOW_UPS = 'this must be a whole number from 1 to 20.';
const PullRequests = table({
  follow_up: oneOrMore(
    z.array(choice(Trouble.options), 'this must be a list, as in ["checks", "conflicts", "reviews"].'),
  ).default([]),
  max_follow_ups: z.int(FOLLOW_UPS).min(1, FOLLOW_UPS).max(20, FOLLOW_UPS).default(3),
});

const Server = table({ socket: WholePath, agent: Trimmed.optional() });
export type ServerConfig = z.infer<typeof Server>;

export const Config = table({
  agents: z.record(z.string(), AcpAgent).default({}),
  profiles: z.record(z.string(), NamedProfile).default({}),
  servers: z.record(z.string(), Server).default({}),
  sessions: table({ sandbox: Switch.optional() }).prefault({}),
  watchdogs: Watchdogs.prefault({}),
  worktrees: Worktrees.prefault({}),
  landing: Landing.prefault({}),
  pull_requests: PullRequests.prefault({}),
  store: table({ keep: Keep.prefault('forever') }).prefault({}),
  checkpoints: table({ enabled: Switch.default(true), keep: Keep.prefault('30d') }).prefault({}),
  backlog: table({
    max_parallel: z.int('this must be a whole number.').min(1, 'this must be at least 1.').default(8),
    min_free_memory_mb: z.int('this must be a whole number.').min(0, 'this must be at least 0.').default(500),
  }).prefault({}),
  dashboard: table({ mouse: Switch.default(true) }).prefault({}),
  alerts: table({
    bell: Switch.default(true),
    title: Switch.default(true),
    desktop: Switch.default(true),
    /** A list is run as it stands, and a string by `sh -c`. Either gets the alert as JSON on standard input. */
    command: z
      .union(
        [
          z
            .string()
            .min(1)
            .transform((line) => ['/bin/sh', '-c', line]),
          z.array(z.string()).min(1),
        ],
        'this must be a command line, or a list of a program and its arguments.',
      )
      .optional(),
  }).prefault({}),
  /** From an action's id to the keys that replace its own. The dashboard checks both. */
  keys: Bindings.default({}),
}).transform((config) => {
  // Reeve's own agents are named in lower case. One that the file defines is spelled as it is there.
  for (const user of [...Object.values(config.profiles), ...Object.values(config.servers)]) {
    const isDefined = [config.agents, config.profiles].some((names) =>
      Object.hasOwn(names, user.agent ?? ''),
    );
    if (user.agent && !isDefined) user.agent = user.agent.toLowerCase();
  }
  return config;
});
export type Config = z.infer<typeof Config>;

import { type Command, InvalidArgumentError, Option } from 'commander';
import { OwnBrowser } from '../../config/browser-table.ts';
import type { BrowserSetting } from '../../model/browser.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { Access, Approvals, Settings } from '../../model/session.ts';
import { repeatable } from './command.ts';
import { directoryThere } from './machine.ts';

export const PIN_SETTINGS = "stop before a turn if the agent's settings, skills or instructions have changed";

export interface SettingsFlags {
  addDir?: string[];
  browserRecovery?: boolean;
  browserTools?: string[];
  browserEndpoint?: string;
  browserPage?: string;
  browserCapture?: string;
}

export interface SessionFlags extends SettingsFlags {
  agent?: string;
  cwd?: string;
  worktree?: boolean;
  base?: string;
  name?: string;
  image?: string[];
}

/** The flags that `new` and `run` share. */
export function withSessionFlags(command: Command): Command {
  command
    .option('--agent <agent>', 'an agent or a profile (default: the first agent that is installed)')
    .option('--cwd <dir>', 'where it works (default: here)')
    .option('--worktree', 'in a branch and a git worktree of its own, made from that directory')
    .option('--base <ref>', 'in a worktree that begins at this branch, tag or commit')
    .option('--name <name>', 'default: from the first message')
    .option('--image <file>', 'attach an image to the message (repeatable)', repeatable);
  return withSettingsFlags(command);
}

/** The flags that `new` and `set` share. */
export function withSettingsFlags(command: Command): Command {
  const approvals =
    'ask: beyond its access (default); strict: about all it can; never: deny instead; ' +
    "granted: deny what no grant covers; auto: the agent's own reviewer decides";
  return command
    .option('--model <model>', "see `reeve models` (default: the agent's own)")
    .option('--effort <effort>', "how hard the model reasons (default: the agent's own)")
    .option('--plan', 'plan first, and change nothing')
    .option('--no-plan', 'leave plan mode')
    .addOption(
      new Option('--access <access>', 'what it may touch (default: workspace)').choices(Access.options),
    )
    .addOption(new Option('--approvals <approvals>', approvals).choices(Approvals.options))
    .option('--sandbox', 'confine its commands, and do not ask about those')
    .option('--no-sandbox', 'ask about its commands, and run them with your rights')
    .option('--network', 'let it use the network')
    .option('--no-network', 'take the network away again')
    .option('--add-dir <dir>', 'let it write there too (repeatable)', repeatable)
    .option(
      '--delegate <n>',
      'give it tools to delegate, with this many children at work at once',
      childCount,
    )
    .option('--browser-recovery', 'when a browser tool fails, show the agent the page and go on once')
    .option('--no-browser-recovery', 'leave that to the agent, whatever config.toml says')
    .option('--browser-tools <name>', 'the tools for that, as in "playwright.*" (repeatable)', repeatable)
    .option('--browser-endpoint <url>', "the browser's DevTools address")
    .option('--browser-page <url>', 'the one page that may be captured')
    .option('--browser-capture <how>', 'text (default) or screenshot');
}

function childCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LIMITS.children) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${LIMITS.children}, as in 3.`);
}

function browserFrom(flags: SettingsFlags): BrowserSetting | undefined {
  const { browserRecovery: enabled, browserTools: tools, browserEndpoint: endpoint } = flags;
  const keys = { enabled, tools, endpoint, page: flags.browserPage, capture: flags.browserCapture };
  const given = Object.entries(keys).filter(([, value]) => value !== undefined);
  if (given.length === 0) return undefined;
  const { data, error } = OwnBrowser.safeParse(Object.fromEntries(given));
  if (data) return data;
  const [issue] = error.issues;
  throw new Problem('usage', `--browser-${String(issue?.path[0])}: ${issue?.message}`);
}

export function settingsFrom({ addDir, ...flags }: SettingsFlags): Settings {
  const browser = browserFrom(flags);
  const { data: settings } = Settings.safeParse(
    addDir ? { ...flags, addDirs: addDir.map(directoryThere) } : flags,
  );
  if (settings) return { ...settings, ...(browser && { browser }) };
  throw new Problem('usage', '--model and --effort cannot be empty. Leave them out for the default.');
}

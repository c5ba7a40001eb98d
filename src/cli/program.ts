import { Command, CommanderError } from 'commander';
import { Problem } from '../model/problem.ts';
import { VERSION } from '../version.ts';
import { addArchive } from './commands/archive.ts';
import { addBackground } from './commands/background.ts';
import { addBacklog } from './commands/backlog/commands.ts';
import { addCompletion } from './commands/completion/commands.ts';
import { addControls } from './commands/controls.ts';
import { addDaemon } from './commands/daemon.ts';
import { addDoctor } from './commands/doctor.ts';
import { addGoal } from './commands/goal/commands.ts';
import { addGrants } from './commands/grants/commands.ts';
import { addHooks } from './commands/hooks/commands.ts';
import { addHost } from './commands/host.ts';
import { addImport } from './commands/import.ts';
import { addInbox } from './commands/inbox.ts';
import { addLand } from './commands/land/commands.ts';
import { addLedger } from './commands/ledger/commands.ts';
import { addList } from './commands/list.ts';
import { addMessages } from './commands/messages.ts';
import { addMoves } from './commands/moves/commands.ts';
import { addNew } from './commands/new.ts';
import { addProxy } from './commands/proxy.ts';
import { addReclaim } from './commands/reclaim.ts';
import { addReport } from './commands/report/commands.ts';
import { addReview } from './commands/review.ts';
import { addRewind } from './commands/rewind.ts';
import { addRun } from './commands/run/commands.ts';
import { addSearch } from './commands/search.ts';
import { addServer } from './commands/server.ts';
import { addSettings } from './commands/settings.ts';
import { addShell } from './commands/shell/commands.ts';
import { addShow } from './commands/show.ts';
import { addStatus } from './commands/status/commands.ts';
import { addTurns } from './commands/turns.ts';
import { addUsage } from './commands/usage.ts';
import { addWait } from './commands/wait/commands.ts';
import { addWatch } from './commands/watch.ts';
import { addWork } from './commands/work.ts';
import { addWorktrees } from './commands/worktrees.ts';
import { define, type OpenDashboard } from './core/command.ts';
import { chooseMachine } from './core/machine.ts';
import type { LoadViews } from './dashboard.ts';

/** One line for each feature, in the order of `reeve --help`. */
const COMMANDS = [
  addNew,
  addRun,
  addBacklog,
  addList,
  addStatus,
  addShow,
  addSearch,
  addMessages,
  addSettings,
  addReview,
  addUsage,
  addControls,
  addArchive,
  addBackground,
  addWait,
  addWatch,
  addInbox,
  addTurns,
  addWork,
  addLand,
  addWorktrees,
  addRewind,
  addShell,
  addImport,
  addHooks,
  addServer,
  addMoves,
  addGrants,
  addGoal,
  addLedger,
  addReport,
  addProxy,
  addHost,
  addCompletion,
  addReclaim,
  addDoctor,
  addDaemon,
];

const EPILOGUE = `
With no command, reeve opens the dashboard.
A session is named by its id, the beginning of its id, or its name; on another machine, as HOST:SESSION.
Text may be - for standard input.
Exit codes: 0 done, 1 failed, 2 wrong usage, 3 needs a person, 4 timed out.

Example:
  reeve new "Make the login test pass" --name fix-login && reeve wait fix-login`;

export function createProgram(args: string[], loadViews: LoadViews): Command {
  const program = new Command('reeve')
    .description('One terminal dashboard for all of your coding agents.')
    .version(args.includes('--json') ? JSON.stringify({ version: VERSION }) : VERSION)
    .option('--json', 'print the result as JSON')
    .option('--host <name>', 'on that machine of `reeve host ls`, or only on this one with `local`')
    .hook('preAction', (_, command) => chooseMachine(command))
    .addHelpText('after', EPILOGUE)
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const openDashboard: OpenDashboard = async (purpose) =>
    (await import('./open-dashboard.ts')).openDashboard(loadViews, purpose);
  for (const add of COMMANDS) add(program, openDashboard);
  define(program, {
    usage: 'demo',
    summary: 'try Reeve with your agents and a scripted model: no account, no network, no cost',
    example: 'reeve demo',
  }).action(async () => (await import('./open-demo.ts')).openDemo(loadViews));

  acceptAnyCase(program);
  return program;
}

/** Every choice is spelled in lower case, and may be typed in any. */
function acceptAnyCase(command: Command): void {
  for (const input of [...command.options, ...command.registeredArguments]) {
    const { argChoices, parseArg } = input;
    if (argChoices && parseArg)
      input.argParser((text: string, earlier: unknown) => parseArg(text.trim().toLowerCase(), earlier));
  }
  command.commands.forEach(acceptAnyCase);
}

export async function runProgram(args: string[], loadViews: LoadViews): Promise<void> {
  const program = createProgram(args, loadViews);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageProblem(error, program, args);
  }
}

function usageProblem({ code, message }: CommanderError, program: Command, args: string[]): Problem {
  const command = program.commands.find((candidate) => candidate.name() === args[0]);
  const help = `See \`reeve ${command ? `${command.name()} ` : ''}--help\`.`;
  if (code === 'commander.help') return new Problem('usage', `A command is missing. ${help}`);
  const cause = message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replaceAll('\n', ' ');
  return new Problem('usage', `${cause.replace(/\.$/, '')}. ${help}`);
}

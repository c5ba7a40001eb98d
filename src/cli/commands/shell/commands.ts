import { type Command, Option } from 'commander';
import { checkMayAct } from '../../../api/connection.ts';
import { ownEnvironment } from '../../../system/environment.ts';
import { define, parseCount, withSession } from '../../core/command.ts';

/** How a dashboard on another machine opens a file of the diff here. */
interface EditFlags {
  edit?: string;
  line?: number;
  spareEditor?: string;
}

export function addShell(program: Command): void {
  define(program, {
    usage: 'shell <session> [command...]',
    summary: "open your shell in a session's directory, or run a command there; the exit code is passed on",
    example: 'reeve shell fix-login -- npm test',
  })
    .addOption(new Option('--edit <file>').hideHelp())
    .addOption(new Option('--line <number>').argParser(parseCount(Number.MAX_SAFE_INTEGER)).hideHelp())
    .addOption(new Option('--spare-editor <command>').hideHelp())
    .action(shell);
}

async function shell(
  typed: string,
  words: string[],
  { edit, line = 1, spareEditor }: EditFlags,
): Promise<void> {
  const environment = ownEnvironment();
  checkMayAct(environment);
  const { editIn, locate, runIn } = await import('./workplace.ts');
  // The connection is closed before the shell opens, which may last longer than the supervisor.
  const place = await withSession(typed, (source, { session }) => locate(source, session.id));
  process.exitCode = await (edit === undefined
    ? runIn(place, words, environment)
    : editIn(place, { path: edit, line }, environment, spareEditor));
}

import type { Source } from '../../../api/source.ts';
import { SSH_BROKE_OFF } from '../../../hosts/run-remotely.ts';
import { qualified } from '../../../model/host.ts';
import type { FileLine } from '../../../model/person-command.ts';
import { Problem } from '../../../model/problem.ts';
import { editorOf } from '../../../system/editor.ts';
import { ownEnvironment } from '../../../system/environment.ts';
import { cleanLine } from '../../../terminal/clean.ts';
import type { Terminal } from '../../../terminal/terminal.ts';
import { splitTmux } from './tmux-split.ts';
import { editIn, type Located, locate, NOT_FOUND, runIn } from './workplace.ts';

/** False if tmux has no room for it. */
export async function openShellBeside(source: Source, terminal: Terminal, session: string): Promise<boolean> {
  return splitTmux(await locate(source, session), ownEnvironment(), terminal.size.columns);
}

/** For a terminal that is lent. */
export async function runShell(source: Source, session: string): Promise<void> {
  const place = await locate(source, session);
  process.stdout.write(
    `A shell in ${cleanLine(qualified(place.host, place.cwd))}. \`exit\` goes back to Reeve.\n`,
  );
  checkLink(place, await runIn(place, [], ownEnvironment()));
}

export async function editFile(
  source: Source,
  terminal: Terminal,
  session: string,
  at: FileLine,
): Promise<void> {
  const environment = ownEnvironment();
  const place = await locate(source, session);
  const exitCode = await terminal.lend(() => editIn(place, at, environment));
  checkLink(place, exitCode);
  if (exitCode === 0) return;
  const editor = place.host ? `The editor on ${place.host}` : editorOf(environment);
  const cause = exitCode === NOT_FOUND ? 'was not found. Set $EDITOR' : `ended with exit code ${exitCode}`;
  throw new Problem('failed', `${editor} ${cause}.`);
}

function checkLink({ host, session }: Located, exitCode: number): void {
  if (host && exitCode === SSH_BROKE_OFF)
    throw new Problem('unreachable', `ssh to ${host} broke off. \`reeve shell ${session}\` shows why.`);
}

/** OpenCode keeps no record of who has a conversation open. All there is to go by is its processes. */
import { realpathSync } from 'node:fs';
import { findPrograms, hasVariable, isOffspring, type RunningProgram } from '../../system/process-table.ts';
import type { Driver, Stored } from '../history.ts';

const PROGRAM = /^\.?opencode(\.exe)?$/;

export function findDriver({ agentSessionId, cwd }: Stored): Driver | null {
  const others = findPrograms(PROGRAM).filter(
    ({ pid }) => !hasVariable(pid, 'REEVE_AGENT=1') && !isOffspring(pid),
  );
  const named = others.find((program) => sessionOf(program) === agentSessionId);
  if (named) return { where: `opencode, pid ${named.pid}`, isCertain: true };
  const directory = realDirectory(cwd);
  // Version 2's background service stays in the directory where it was first needed.
  const near = others.find(
    (program) => program.cwd === directory && !sessionOf(program) && !program.args.includes('--service'),
  );
  return near
    ? { where: `opencode, probably (pid ${near.pid} is in its directory)`, isCertain: false }
    : null;
}

/** The conversation that it was told to go on with. With `--fork` it works on a copy. */
function sessionOf({ args }: RunningProgram): string | undefined {
  if (args.includes('--fork')) return undefined;
  return /(?:^|\0)(?:-s|--session)[\0=]([^\0]+)/.exec(args.join('\0'))?.[1];
}

function realDirectory(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

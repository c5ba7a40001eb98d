/** What comes before a worktree is removed. */
import { existsSync } from 'node:fs';
import { describeExit } from '../../model/format.ts';
import { describeError } from '../../model/problem.ts';
import { modeFrom } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';
import { inSandbox } from '../../sandbox/confinement.ts';
import type { Environment } from '../../system/environment.ts';
import { havingVariables, listProcesses, variablesOf } from '../../system/process-table.ts';
import { endProcesses } from '../../system/processes.ts';
import type { Services } from '../runtime/live-session.ts';
import { runCommand, shellLaunch } from '../runtime/run-command.ts';
import { HOW_TO_UNCONFINE } from './prepare-tree.ts';
import { setupKey } from './set-up.ts';

const OUTPUT_KEPT = 300;

type Means = Pick<Services, 'catalog' | 'processes' | 'clock' | 'newId'>;

export interface Tenancy {
  /** Whether what worked in it was confined. Where that is not known, it counts as so. */
  hadSandbox?: boolean;
}

interface Leaving {
  worktree: Pick<Worktree, 'path' | 'source'> & Tenancy;
  /** The ids of those that worked in it, whose agents have been stopped. */
  sessions: string[];
  environment: Environment;
}

/**
 * Ends what the sessions left running, and runs the `teardown` command. Call it once the worktree is known to go.
 * Resolves with null, or with how the command failed: a clause, not yet cleaned.
 */
export async function tearDown(services: Means, leaving: Leaving): Promise<string | null> {
  const { worktree, environment } = leaving;
  await Promise.all(leaving.sessions.map((session) => services.processes.end(setupKey(session))));
  await endLeftRunning(worktree.path);
  const { teardown, limitMs, sandbox } = services.catalog.worktreesOf(worktree.source, environment);
  if (!teardown || !existsSync(worktree.path)) return null;
  // `make down` runs a Makefile that the agent may have written, also one that git ignores.
  const isConfined = sandbox && worktree.hadSandbox !== false;
  const remedy = isConfined ? `. It ran in a sandbox, as the agent did: ${HOW_TO_UNCONFINE}` : '';
  const plain = shellLaunch(teardown, worktree.path, { ...environment, REEVE_SOURCE: worktree.source });
  let output = '';
  try {
    const exitCode = await runCommand(
      {
        key: `teardown-${leaving.sessions[0] ?? services.newId()}`,
        launch: isConfined ? inSandbox(plain, modeFrom({}, '')) : plain,
        limitMs,
        signal: new AbortController().signal,
        onOutput(text) {
          output = (output + text).slice(-OUTPUT_KEPT);
        },
      },
      services,
    );
    if (exitCode === 0) return null;
    return `its teardown command ${describeExit(exitCode)}${output.trim() && ` (${output.trim()})`}${remedy}`;
  } catch (error) {
    return `its teardown command failed: ${describeError(error)}${remedy}`;
  }
}

/** Found by the worktree, which several sessions may have had in turn, and which no other home has. */
async function endLeftRunning(path: string): Promise<void> {
  const others = listProcesses().filter(({ pid }) => pid !== process.pid);
  // Without the mark, it is the person's own: a shell, or an editor that was opened from one.
  const isMarked = ({ pid }: { pid: number }) => 'REEVE_PROCESS' in variablesOf(pid);
  await endProcesses(havingVariables(others, `REEVE_WORKTREE=${path}`).filter(isMarked));
}

/** Runs a landing's checks on a commit, and shows them in the session's transcript. */
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { layoutOf } from '../../../git/layout.ts';
import { describeExit } from '../../../model/format.ts';
import type { FailedCheck } from '../../../model/landing.ts';
import { Problem } from '../../../model/problem.ts';
import type { Mode } from '../../../model/session.ts';
import type { Launch } from '../../../system/processes.ts';
import { isAtOrInside, realPath } from '../../../system/real-path.ts';
import { confined } from '../../runtime/confined.ts';
import type { Job } from '../../runtime/job.ts';
import { shellLaunch } from '../../runtime/run-command.ts';
import { runShown } from '../../runtime/run-shown.ts';
import { HOW_TO_UNCONFINE } from '../../worktrees/prepare-tree.ts';
import { environmentIn, homeOf, keyOf } from '../../worktrees/trial-trees.ts';
import type { TrialCheck } from './checks.ts';
import { landingConfigOf, repositoryFor } from './config.ts';
import { checkOut } from './own-repository.ts';
import { guardPins } from './pins.ts';
import { readyTree } from './warm-tree.ts';

const UNCONFINED = 'The checks run with your rights, outside any sandbox.';

export interface Trial {
  /** Its full id. No ref need name it. */
  commit: string;
  target: string;
  /** From `checksFor`. */
  checks: TrialCheck[];
  /** As each command begins, the set-up's too. */
  onCheck?(command: string): void;
}

type Running = Pick<Job, 'live' | 'signal'>;

/**
 * Resolves with the first check that failed, or with null if all passed. A set-up command that fails on this
 * commit counts as one. Throws if the signal is aborted, if a pinned file has changed, or if they cannot be run.
 */
export async function tryCommit(job: Running, trial: Trial): Promise<FailedCheck | null> {
  if (trial.checks.length === 0) return null;
  const { live } = job;
  const home = homeOf(live.services, repositoryFor(live), trial.target, live.environment());
  return live.services.queues.runRepeatable(keyOf(home), () => tryIn(home, job, trial));
}

async function tryIn(home: string, job: Running, trial: Trial): Promise<FailedCheck | null> {
  const { live, signal } = job;
  const { commit, target, checks, onCheck } = trial;
  signal.throwIfAborted();
  const { session } = live.record;
  const repository = repositoryFor(live);
  const source = live.checkout().at(session.worktree?.source ?? repository);
  const environment = environmentIn(home, live.environment());
  await guardPins(session, { source, commit, target });

  let failure: FailedCheck | null = null;
  async function run(command: string, launch: Launch, limitMs: number): Promise<number | null> {
    onCheck?.(command);
    const result = await runShown(job, { purpose: 'landing', key: keyOf(home), command, launch, limitMs });
    signal.throwIfAborted();
    if (result.exitCode !== 0) failure = { command, ...result };
    return result.exitCode;
  }

  const place = await readyTree(live.services, {
    home,
    source,
    repository,
    target,
    commit,
    environment,
    signal,
    setupInputs: landingConfigOf(live).setupInputs,
    hadSandbox: checks.some(({ sandboxed }) => sandboxed),
    async run(command, launch, limitMs, isConfined) {
      if (!isConfined) return run(command, launch, limitMs);
      const inTree = confined(launch, live, (mode) => modeIn(launch.cwd ?? home, repository, mode));
      const exitCode = await run(command, inTree, limitMs);
      if (exitCode === 0) return exitCode;
      // The sandbox may be the cause, which no agent can mend.
      throw new Problem(
        'failed',
        `Its work changes what the set-up reads, so \`${command}\` ran in the sandbox, where it ${describeExit(exitCode)}. Its output is in the transcript. Read the diff, and ${HOW_TO_UNCONFINE}. If it only builds from those files, and the checks build again, set \`setup_inputs = []\` under [landing].`,
      );
    },
  }).catch((error) => {
    if (!failure || error instanceof Problem) throw error;
  });
  if (!place) return failure;

  if (checks.some(({ sandboxed }) => !sandboxed)) live.applyInTurn((step) => step.notice('info', UNCONFINED));
  for (const [index, { command, folder, limitMs, sandboxed }] of checks.entries()) {
    // One check may build for the next, but not mend the commit's own files for it.
    if (index > 0) await checkOut(place, commit);
    const cwd = join(place.tree, folder);
    await mkdir(cwd, { recursive: true });
    // The sandbox would open whatever the link leads to.
    if (!isAtOrInside(realPath(cwd) ?? cwd, realPath(place.tree) ?? place.tree))
      return { command, exitCode: 1, evidence: `${folder} is a link that leads out of the repository.` };
    const plain = shellLaunch(command, cwd, environment);
    const launch = sandboxed ? confined(plain, live, (mode) => modeIn(place.tree, repository, mode)) : plain;
    if ((await run(command, launch, limitMs)) !== 0) break;
  }
  return failure;
}

/** It writes the whole tree, and those of the session's added folders that have no part of the repository. */
function modeIn(tree: string, repository: string, mode: Mode): Mode {
  const roots = layoutOf(repository)?.roots ?? [repository];
  const isApart = (folder: string) =>
    roots.every((root) => !isAtOrInside(root, folder) && !isAtOrInside(folder, root));
  const added =
    mode.access === 'read-only' ? [] : mode.addDirs.filter((folder) => isApart(realPath(folder) ?? folder));
  return { ...mode, access: 'workspace', addDirs: [tree, ...added] };
}

/** Keeps count of what each session has changed. */

import { existsSync } from 'node:fs';
import { diffOf } from '../../git/diff.ts';
import { Checkout } from '../../git/git.ts';
import { repositoryOf } from '../../git/layout.ts';
import { repositoryAt } from '../../git/repository.ts';
import { pathsOf } from '../../model/file-change.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import type { Work } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { whyCutOff } from './cut-off.ts';
import { type DiffRange, diffRangeOf } from './diff-range.ts';

const awaitingCount = new WeakSet<LiveSession>();

export async function rangeOf(live: LiveSession, environment: Environment): Promise<DiffRange> {
  checkNotRemoved(live.record.session);
  const { name, cwd, worktree } = live.record.session;
  const cutOff = whyCutOff(live.record.session);
  if (cutOff) throw new Problem('not-found', cutOff);
  const cure = `\`reeve set ${name} --cwd DIR\``;
  if (!existsSync(worktree?.path ?? cwd)) {
    const rest = worktree
      ? `What it committed is on the branch ${worktree.branch}, and can still be merged. If it was moved, say where to with ${cure}.`
      : `Restore it, or give the session another with ${cure}.`;
    throw new Problem('not-found', `${worktree?.path ?? cwd} is gone. ${rest}`);
  }
  const work = await findWork(live, environment);
  const { session } = live.record;
  if (work) return live.services.runGit(diffRangeOf, session, work, live.services.sessions(), environment);
  throw new Problem('failed', `${session.cwd} is not in a git repository. Run \`git init\` there.`);
}

/** One at a time in each repository, so that its sessions cannot swamp the machine. Resolves when they are current. */
export function recount(live: LiveSession): Promise<void> {
  awaitingCount.add(live);
  return live.services.queues.run(`counting:${repositoryOf(live.record.session.cwd)}`, async () => {
    // Where git fails, the last counts stay. Opening the diff says why.
    if (awaitingCount.delete(live)) await count(live).catch(() => {});
  });
}

/** Runs what commits or merges after all else that does so in the repository, and counts again. */
export async function aloneInRepository<T>(
  live: LiveSession,
  act: () => Promise<T>,
  { recounts = true } = {},
): Promise<T> {
  const repository = (await findWork(live))?.repository;
  const { queues, journal } = live.services;
  const { worktree, cwd } = live.record.session;
  const recover = () => journal.recover(live.checkout().at(worktree?.source ?? cwd));
  const done = queues.run(`repository:${repository ?? cwd}`, () => recover().then(act));
  return recounts ? done.finally(() => recount(live)) : done;
}

/** Notes where the session's work starts from, the first time that its directory is found in a repository. */
export async function findWork(
  live: LiveSession,
  environment = live.environment(),
): Promise<Work | undefined> {
  const { work, cwd } = live.record.session;
  const found = work ? null : await live.services.runGit(repositoryAt, new Checkout(cwd, environment));
  const fresh = found && { ...found, edited: [], files: [], added: 0, removed: 0 };
  if (fresh) live.applyInTurn((step) => step.update({ work: step.session.work ?? fresh }));
  return live.record.session.work;
}

async function count(live: LiveSession): Promise<void> {
  const range = await rangeOf(live, live.environment());
  const files = await live.services.runGit(diffOf, range.root, range, false);
  const counts = {
    files: pathsOf(files).slice(0, LIMITS.listedFiles),
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
  live.applyInTurn((step) => step.update({ work: step.session.work && { ...step.session.work, ...counts } }));
}

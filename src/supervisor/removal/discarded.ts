/** Discarded work: put aside beside the worktrees, brought back, and swept when its time is up. */

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deleteFolder } from '../../git/forget-worktree.ts';
import { Checkout } from '../../git/git.ts';
import { bringBack, copyGitsPart, moveFilesAside } from '../../git/removal/put-aside.ts';
import { whyUntouchable } from '../../git/removal/why-keep.ts';
import { deleteWorktree } from '../../git/worktrees.ts';
import { Problem } from '../../model/problem.ts';
import { DAY } from '../../model/time-units.ts';
import { DISCARDED_DAYS, DiscardedWork } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { tearDown } from '../worktrees/tear-down.ts';
import { allDiscarded, allLeft, forgetDiscarded, forgetLeft, noteDiscarded, noteLeft } from './records.ts';
import { type Leaving, queueOf, whyInUse } from './take-away.ts';

const KEPT_MS = DISCARDED_DAYS * DAY;

/** Throws, with a clause, if it cannot be. The caller is in the worktree's queue. */
export async function discard(supervisor: Supervisor, leaving: Leaving): Promise<DiscardedWork> {
  const { store, clock, newId, log, journal } = supervisor.options;
  const { worktree, environment } = leaving;
  const { path, branch } = worktree;
  if (!existsSync(worktree.source)) throw new Error(`its repository ${worktree.source} is gone`);
  const source = new Checkout(worktree.source, environment);
  const obstacle = whyInUse(supervisor.sessions(), path) ?? (await whyUntouchable(source, worktree));
  if (obstacle) throw new Error(obstacle);
  const teardownFailure = (await tearDown(supervisor.options, leaving)) ?? undefined;
  const tip = await source.commitOf(`refs/heads/${branch}`);
  const name = freeName(basename(path), allDiscarded(store));
  const discarded = {
    ...allLeft(store).find((left) => left.path === path),
    ...{
      ...worktree,
      name,
      tip,
      teardownFailure,
      discardedAt: clock.now(),
      expiresAt: clock.now() + KEPT_MS,
    },
    // On the same disk, so that the files move in one step.
    folder: join(dirname(path), '.discarded', `${name}-${newId()}`),
  };
  noteDiscarded(store, discarded);
  try {
    await copyGitsPart(source, discarded);
    await moveFilesAside(discarded);
  } catch (error) {
    await deleteFolder(discarded.folder);
    forgetDiscarded(store, discarded.folder);
    throw error;
  }
  // If this fails, the branch is left, and is listed. The work is aside all the same.
  await deleteWorktree(journal, source, worktree, tip).then(
    () => forgetLeft(store, path),
    (error) => log(`the branch ${branch} stays: ${error}`),
  );
  return DiscardedWork.parse(discarded);
}

function freeName(wanted: string, others: DiscardedWork[]): string {
  const plain = wanted.replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-').replace(/^-/, '') || 'work';
  for (let count = 1; ; count += 1) {
    const name = count === 1 ? plain : `${plain}-${count}`;
    if (!others.some((other) => other.name === name)) return name;
  }
}

export async function restore(supervisor: Supervisor, name: string, environment: Environment) {
  const { store } = supervisor.options;
  function find() {
    const found = allDiscarded(store).find((discarded) => discarded.name === name);
    if (found) return found;
    throw new Problem(
      'not-found',
      `No discarded work is named "${name}". \`reeve worktrees ls\` lists it all.`,
    );
  }
  return supervisor.queues.run(queueOf(find().path), async () => {
    const discarded = find();
    const { path, branch, source, folder } = discarded;
    if (!existsSync(source))
      throw new Problem(
        'not-found',
        `Its repository ${source} is gone. Its files are in ${join(folder, 'files')}.`,
      );
    if (!existsSync(folder))
      throw new Problem('not-found', `${folder} has been deleted, and the work with it.`);
    const checkout = new Checkout(source, environment);
    await supervisor.options.journal.recover(checkout);
    await bringBack(checkout, discarded);
    noteLeft(store, discarded);
    forgetDiscarded(store, folder);
    await deleteFolder(folder);
    return { path, branch, source, hasFiles: existsSync(path) };
  });
}

export async function sweepDiscarded({ options: { store, clock }, queues }: Supervisor): Promise<void> {
  for (const { path, folder } of allDiscarded(store).filter(({ expiresAt }) => expiresAt <= clock.now())) {
    await queues.run(queueOf(path), () => deleteFolder(folder));
    forgetDiscarded(store, folder);
  }
}

import { resolve } from 'node:path';
import type { Caller, Handlers } from '../../api/server.ts';
import type { WORKTREE_METHODS } from '../../api/worktree-methods.ts';
import { reasonIn } from '../../git/removal/why-keep.ts';
import { Problem } from '../../model/problem.ts';
import { DiscardedWork, type UnusedWorktree } from '../../model/work.ts';
import { realPath } from '../../system/real-path.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { listTrialTrees, sweepTrialTrees } from '../worktrees/trial-trees.ts';
import { discard, restore, sweepDiscarded } from './discarded.ts';
import { allDiscarded, forgetLeft, meansOf, noteLeft } from './records.ts';
import { type Leaving, queueOf, tearDownAndRemove, whyItStays } from './take-away.ts';
import { findUnused } from './unused.ts';

export function createWorktreeHandlers(
  supervisor: Supervisor,
): Pick<Handlers, keyof typeof WORKTREE_METHODS> {
  const { store } = supervisor.options;
  const means = meansOf(supervisor);

  async function unused(caller: Caller): Promise<Leaving[]> {
    const environment = supervisor.environmentOf(caller);
    return (await findUnused(supervisor, environment)).map((worktree) => ({
      worktree,
      sessions: [],
      environment: { ...environment, ...(worktree.port && { REEVE_PORT: String(worktree.port) }) },
    }));
  }

  async function unusedAt(typed: string, caller: Caller): Promise<Leaving> {
    const path = realPath(typed) ?? resolve(typed);
    const found = (await unused(caller)).find(({ worktree }) => worktree.path === path);
    if (found) return found;
    throw new Problem(
      'not-found',
      `${typed} is not a worktree without a session. \`reeve worktrees ls\` lists those.`,
    );
  }

  function prune(leaving: Leaving): Promise<string | null> {
    const { worktree } = leaving;
    return supervisor.queues.run(queueOf(worktree.path), async () => {
      const obstacle = await whyItStays(means, leaving);
      if (obstacle) return obstacle;
      noteLeft(store, worktree);
      const keptBecause = await tearDownAndRemove(means, leaving);
      if (!keptBecause) forgetLeft(store, worktree.path);
      return keptBecause;
    });
  }

  return {
    'worktree/list': async (_, caller) => ({
      worktrees: await judge(await unused(caller), (leaving) => whyItStays(means, leaving)),
      discarded: allDiscarded(store).map((discarded) => DiscardedWork.parse(discarded)),
      checkTrees: listTrialTrees(supervisor.options, supervisor.environmentOf(caller)),
    }),
    'worktree/prune': async ({ path }, caller) => {
      await sweepDiscarded(supervisor);
      await sweepTrialTrees(supervisor.services, supervisor.environmentOf(caller));
      return judge(path === undefined ? await unused(caller) : [await unusedAt(path, caller)], prune);
    },
    'worktree/discard': async ({ path }, caller) => {
      const leaving = await unusedAt(path, caller);
      return supervisor.queues
        .run(queueOf(leaving.worktree.path), () => discard(supervisor, leaving))
        .catch((error) => {
          throw new Problem('conflict', `${path} is kept: ${reasonIn(error)}.`);
        });
    },
    'worktree/restore': ({ name }, caller) => restore(supervisor, name, supervisor.environmentOf(caller)),
  };
}

/** One at a time, so that many cannot swamp the machine. */
async function judge(all: Leaving[], whyKept: (leaving: Leaving) => Promise<string | null>) {
  const judged: UnusedWorktree[] = [];
  for (const leaving of all) {
    const { path, branch, source } = leaving.worktree;
    judged.push({ path, branch, source, keptBecause: await whyKept(leaving) });
  }
  return judged;
}

import { existsSync } from 'node:fs';
import { Checkout } from '../../git/git.ts';
import { reasonIn } from '../../git/removal/why-keep.ts';
import type { Leftover } from '../../model/work.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { setupKey } from '../worktrees/set-up.ts';
import { discard } from './discarded.ts';
import { forgetLeft, meansOf, noteLeft } from './records.ts';
import { queueOf, removableOf, tearDownAndRemove, whyItStays } from './take-away.ts';

/** Removes a session, and resolves with what became of its worktree. */
export async function removeWithWorktree(
  supervisor: Supervisor,
  id: string,
  { proof, discard: discards }: { proof?: CallProof; discard?: boolean } = {},
): Promise<Leftover | undefined> {
  const { store, processes } = supervisor.options;
  const [setAside] = supervisor.runners.setAside([id]);
  const { session } = (setAside ?? supervisor.runner(id)).record;
  const own = setAside ? setAside.worktree : session.worktree;
  const environment = setAside ? {} : supervisor.runner(id).environment();
  const worktree = own && removableOf(session, own, supervisor.sessions());
  const isLeft =
    worktree && (!own.removed || (await hasRemains(new Checkout(worktree.source, environment), worktree)));
  // First, so that after a crash it is listed, with its target.
  if (isLeft) noteLeft(store, { ...worktree, port: own.port, ...(setAside && { hadSandbox: undefined }) });
  await supervisor.remove(id, proof);
  if (!isLeft) return undefined;
  const { path, branch } = worktree;
  if (setAside) return { path, branch, keptBecause: 'its session could not be read' };
  await processes.end(setupKey(id));
  const leaving = { worktree, sessions: [id], environment };
  return supervisor.queues.run(queueOf(path), async () => {
    const means = meansOf(supervisor);
    const keptBecause = (await whyItStays(means, leaving)) ?? (await tearDownAndRemove(means, leaving));
    if (!keptBecause) forgetLeft(store, path);
    if (!keptBecause || !discards) return { path, branch, keptBecause };
    return discard(supervisor, leaving).then(
      (discarded) => ({ path, branch, keptBecause: null, discarded }),
      (error) => ({ path, branch, keptBecause: reasonIn(error) }),
    );
  });
}

async function hasRemains(source: Checkout, { path, branch }: { path: string; branch: string }) {
  return existsSync(path) || (await source.commitOf(`refs/heads/${branch}`)) !== null;
}

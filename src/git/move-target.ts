/** The one step that puts work on a branch. */
import { existsSync } from 'node:fs';
import { Problem } from '../model/problem.ts';
import { underWayIn } from './commit.ts';
import { type Checkout, PATIENT } from './git.ts';
import { withCheckoutHooks } from './hooks.ts';
import { hiddenObstacleIn } from './in-the-way.ts';
import type { Journal } from './journal.ts';
import { repositoryOf } from './layout.ts';
import { whenFree } from './locks.ts';
import { obstacleIn, tipOf } from './merge.ts';
import { filesOfMove, INDEX_LOCKED, MOVE_SCRIPT, REFLOG_MESSAGE } from './move-script.ts';
import { checkoutOf } from './repository.ts';

interface Move {
  kind: 'move-target';
  target: string;
  from: string;
  to: string;
}

/** Files had been written by then, so what differs in the checkout is not the person's doing. */
class CutShort extends Problem {}

/**
 * Moves the target to `to` if it is at `from`, and with it the files and index of its checkout, where what the
 * person has staged or changed stays. `stale` means that it is elsewhere, and nothing was done. It can be repeated:
 * a target that has `to` already counts as `moved`. Throws if something is in the way, or `Locked` by another git.
 */
export async function moveTarget(
  journal: Journal,
  repository: Checkout,
  target: string,
  from: string,
  to: string,
): Promise<'moved' | 'stale'> {
  const move = { kind: 'move-target', target, from, to } as const;
  const outcome = async () => {
    const tip = await tipOf(repository, target);
    if (tip === from) return null;
    return (await repository.isAncestor(to, tip)) ? 'moved' : 'stale';
  };
  await journal.recover(repository);
  const earlier = await outcome();
  if (earlier) return earlier;
  const checkout = await checkoutOf(repository, target);
  // Either may be a session's worktree, whose own hooks its agent can write.
  const place = await withCheckoutHooks(checkout ?? repository, repositoryOf(repository.path));
  try {
    if (checkout) await moveWithFiles(journal, repository, place, move);
    else
      await journal.record(place, move, (recorded) =>
        recorded.with(PATIENT).read('update-ref', '-m', REFLOG_MESSAGE, `refs/heads/${target}`, to, from),
      );
    return 'moved';
  } catch (error) {
    const reached = await outcome();
    if (reached) return reached;
    if (error instanceof CutShort) throw error;
    if ((await checkoutOf(repository, target))?.path !== checkout?.path) return 'stale';
    const obstacle = await obstacleIn(repository, target, from, to);
    throw obstacle ? new Problem('conflict', obstacle) : error;
  }
}

async function moveWithFiles(journal: Journal, repository: Checkout, checkout: Checkout, move: Move) {
  const { target, from, to } = move;
  if (!existsSync(checkout.path) || (await underWayIn(checkout)))
    throw new Problem('conflict', `${checkout.path} is busy. Try again.`);
  const obstacle = await hiddenObstacleIn(checkout, await repository.changedBetween(from, to));
  if (obstacle) throw new Problem('conflict', obstacle);
  const index = await checkout.gitPath('index');
  await journal.record(checkout, move, (recorded, id) => {
    const files = filesOfMove(index, id);
    const variables = { ...files, id, ref: `refs/heads/${target}`, from, to };
    return whenFree(checkout, files.lock, async () => {
      const { failed, exitCode, stderr } = await recorded.with(PATIENT).runScript(MOVE_SCRIPT, variables);
      if (!failed || exitCode === INDEX_LOCKED) return !failed;
      const said = stderr.slice(-1500).replace(/\.$/, '') || 'git was cut off';
      const Failure = existsSync(files.writing) ? CutShort : Problem;
      throw new Failure('failed', `${target} could not be moved in ${checkout.path}: ${said}.`);
    });
  });
  // As after git's own merge.
  await checkout.run('update-ref', 'ORIG_HEAD', from);
  await checkout.with(PATIENT).run('hook', 'run', '--ignore-missing', 'post-merge', '--', '0');
}

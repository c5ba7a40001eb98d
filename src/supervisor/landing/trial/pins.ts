import { relative } from 'node:path';
import type { Checkout } from '../../../git/git.ts';
import { Problem } from '../../../model/problem.ts';
import type { Session } from '../../../model/session.ts';
import { isInside } from '../../../system/real-path.ts';
import { digestOf } from '../../runtime/pins.ts';

interface Tried {
  source: Checkout;
  commit: string;
  target: string;
}

/** Throws if the work changes a file that its goal has pinned. What others have changed on the target is not its doing. */
export async function guardPins({ goal, worktree, name }: Session, { source, commit, target }: Tried) {
  for (const { path, sha256 } of goal?.pins ?? []) {
    const inTree = worktree && isInside(path, worktree.path) ? relative(worktree.path, path) : null;
    const objectIn = (revision: string) =>
      source.find('rev-parse', '--verify', '--quiet', `${revision}:${inTree}`);
    const isSound =
      digestOf(path) === sha256 ||
      (inTree !== null && (await objectIn(commit)) === (await objectIn(`refs/heads/${target}`)));
    if (!isSound)
      throw new Problem(
        'conflict',
        `The pinned file ${inTree ?? path} has changed, so no check was run. Read it. Restore it, or accept it with \`reeve goal clear ${name}\`, and land again with the goal's checks as --check.`,
      );
  }
}

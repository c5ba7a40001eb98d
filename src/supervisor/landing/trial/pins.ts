import { relative } from 'node:path';
import type { Checkout } from '../../../git/git.ts';
import { Problem } from '../../../model/problem.ts';
import type { Session } from '../../../model/session.ts';
import { digestOf } from '../../../system/files.ts';
import { isInside, realPath } from '../../../system/real-path.ts';

interface Tried {
  source: Checkout;
  commit: string;
  target: string;
}

/** Throws if the work changes a file that its goal has pinned. What others have changed on the target is not its doing. */
export async function guardPins({ goal, worktree, name }: Session, tried: Tried): Promise<void> {
  for (const pin of goal?.pins ?? []) {
    const path = realPath(pin.path) ?? pin.path;
    const isAsPinned = digestOf(path) === pin.sha256;
    const inTree = worktree && isInside(path, worktree.path) ? relative(worktree.path, path) : null;
    if (inTree === null ? isAsPinned : await isSound(tried, inTree, isAsPinned ? path : null)) continue;
    throw new Problem(
      'conflict',
      `The pinned file ${inTree ?? path} has changed, so no check was run. Read it. Restore it, or accept it with \`reeve goal clear ${name}\`, and land again with the goal's checks as --check.`,
    );
  }
}

/** The commit has it as the target does, or as the file `pinned` is. */
async function isSound(
  { source, commit, target }: Tried,
  name: string,
  pinned: string | null,
): Promise<boolean> {
  const objectIn = (revision: string) =>
    source.find('rev-parse', '--verify', '--quiet', `${revision}:${name}`);
  const object = await objectIn(commit);
  if (object === (await objectIn(`refs/heads/${target}`))) return true;
  return pinned !== null && object === (await source.read('hash-object', `--path=${name}`, '--', pinned));
}

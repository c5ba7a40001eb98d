/** Whether a branch has been pushed, by anyone, without asking the remote. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../git/git.ts';
import { gitDirectoriesOf } from '../git/layout.ts';
import { addressOfRemote, remoteFor } from './remote.ts';

export interface PushedBranch {
  remote: string;
  /** Of the repository that the remote names. */
  owner: string;
  /** As git last saw it there. A clone of a single branch does not keep that. */
  commit: string | null;
}

/** Null unless its remote is on a forge. */
export async function placeOfBranch(root: Checkout, branch: string): Promise<PushedBranch | null> {
  const remote = await remoteFor(root, branch);
  const [owner] = (remote && (await addressOfRemote(root, remote))?.path.split('/')) || [];
  if (!remote || !owner) return null;
  return { remote, owner, commit: await root.commitOf(`refs/remotes/${remote}/${branch}`) };
}

/** How many commits of the target a push of `commit` would publish. 0 where the remote's target was never fetched. */
export async function countUnpublished(
  root: Checkout,
  { remote, target, commit }: { remote: string; target: string; commit: string },
): Promise<number> {
  if (!(await root.commitOf(`refs/remotes/${remote}/${target}`))) return 0;
  const base = await root.find('merge-base', `refs/heads/${target}`, commit);
  return base ? Number(await root.read('rev-list', '--count', base, '--not', '--remotes', '--')) : 0;
}

/** Changes whenever the branch is pushed. It starts no process, so an idle session costs next to nothing. */
export function pushStamp(gitDirectory: string, branch: string): string {
  const remotes = join(gitDirectory, 'refs', 'remotes');
  const loose = (orNull(() => readdirSync(remotes)) ?? []).map((remote) => join(remotes, remote, branch));
  return stampOf([
    ...loose,
    join(gitDirectory, 'packed-refs'),
    join(gitDirectory, 'reftable', 'tables.list'),
  ]);
}

/** Changes whenever the working tree goes to another branch. Empty if it is gone. */
export function headStamp(root: string): string {
  const found = gitDirectoriesOf(root);
  return found?.root === root
    ? stampOf([join(found.own, 'HEAD'), join(found.own, 'reftable', 'tables.list')])
    : '';
}

function stampOf(paths: string[]): string {
  return paths
    .flatMap((path) => orNull(() => statSync(path, { throwIfNoEntry: false })) ?? [])
    .map(({ ino, mtimeMs }) => `${ino}@${mtimeMs}`)
    .join();
}

function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}

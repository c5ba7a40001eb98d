/** Whether a branch has been pushed, by anyone, without asking the remote. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../git/git.ts';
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

/** Changes whenever the branch is pushed. It starts no process, so an idle session costs next to nothing. */
export function pushStamp(gitDirectory: string, branch: string): string {
  const remotes = join(gitDirectory, 'refs', 'remotes');
  const loose = (orNull(() => readdirSync(remotes)) ?? []).map((remote) => join(remotes, remote, branch));
  return [...loose, join(gitDirectory, 'packed-refs'), join(gitDirectory, 'reftable', 'tables.list')]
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

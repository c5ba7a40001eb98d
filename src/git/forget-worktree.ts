/** The last steps of taking a worktree away. Each can be repeated. */
import { randomUUID } from 'node:crypto';
import { lstat, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Worktree } from '../model/work.ts';
import { namesIn } from '../system/files.ts';
import type { Checkout } from './git.ts';
import { worktreesOf } from './repository.ts';

/** Where its folder goes first. git deletes file by file, and what a crash left of that would pass for uncommitted work. */
export function trashFor(path: string): string {
  return join(dirname(path), `.${randomUUID()}.removing`);
}

/** That can take minutes for a large tree, so nothing waits for it. What it leaves goes the next time. */
export function emptyTrashBeside(path: string): void {
  const parent = dirname(path);
  for (const name of namesIn(parent).filter((entry) => /^\..+\.removing$/.test(entry)))
    deleteFolder(join(parent, name)).catch(() => {});
}

/** For once its folder is gone. The branch goes only if it is still at `tip`. */
export async function forgetWorktree(
  source: Checkout,
  { path, branch }: Pick<Worktree, 'path' | 'branch'>,
  tip: string | null,
): Promise<void> {
  if ((await worktreesOf(source)).some((known) => known.path === path))
    await source.read('worktree', 'remove', '--', path);
  if (!tip || !(await source.commitOf(`refs/heads/${branch}`))) return;
  await source.read('update-ref', '-d', `refs/heads/${branch}`, tip);
  await source.run('config', '--local', '--remove-section', `branch.${branch}`);
}

/** Some tools, such as Go's, leave folders that nobody may write to. */
export async function deleteFolder(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => null))) return;
  // Node's own takes several times as long over a large tree, and holds up all other work on files meanwhile.
  if (!(await execa('rm', ['-rf', '--', path], { reject: false, cleanup: false })).failed) return;
  await execa('chmod', ['-R', 'u+rwX', path], { reject: false });
  await rm(path, { recursive: true, force: true });
}

/** The last steps of taking a worktree away. Each can be repeated. */
import { lstat, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Worktree } from '../model/work.ts';
import type { Checkout } from './git.ts';
import { worktreesOf } from './repository.ts';

/** Where its folder goes first. git deletes file by file, and what a crash left of that would pass for uncommitted work. */
export function trashOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.removing`);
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
  if (!(await execa('rm', ['-rf', '--', path], { reject: false })).failed) return;
  await execa('chmod', ['-R', 'u+rwX', path], { reject: false });
  await rm(path, { recursive: true, force: true });
}

/**
 * Puts a worktree aside whole, and brings it back. Its files are moved rather than committed, so that nothing depends on
 * what a commit can hold. The repository keeps no ref to it: no push can publish it, and no gc can collect it.
 */
import { existsSync } from 'node:fs';
import { cp, mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../../model/problem.ts';
import { namesIn } from '../../system/files.ts';
import { deleteFolder } from '../forget-worktree.ts';
import { type Checkout, PATIENT } from '../git.ts';
import { type Removable, recordOf } from './why-keep.ts';

/** What a merge, a rebase or a cherry-pick under way still needs. */
const HEADS = ['HEAD', 'ORIG_HEAD', 'MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];
const WHOLE = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

export interface Aside extends Pick<Removable, 'path' | 'branch'> {
  /** Holds `files`, the worktree itself; `git`, git's record of it; and `packs`, its commits and what is staged. */
  folder: string;
  tip: string | null;
}

/** Changes nothing in the worktree or its repository. */
export async function copyGitsPart(source: Checkout, { path, folder, tip }: Aside): Promise<void> {
  const { record } = await recordOf(source, path);
  await mkdir(join(folder, 'packs'), { recursive: true, mode: 0o700 });
  const inOwn = record ? [`--git-dir=${record}`] : [];
  const own = record ? ['--single-worktree', '--indexed-objects', ...HEADS] : [];
  // The checkout's reflog keeps its head for longer than this is kept, even if its branch is rewritten.
  const base = await source.commitOf('HEAD');
  const objects = await source
    .with(PATIENT)
    .read(
      ...[...inOwn, 'rev-list', '--objects', '--ignore-missing', ...own, ...(tip ? [tip] : [])],
      ...[...(base ? [`^${base}`, `^${base}^{tree}`] : []), '--'],
    );
  if (objects)
    await source
      .with({ ...PATIENT, input: `${objects}\n` })
      .read('pack-objects', '--quiet', join(folder, 'packs', 'pack'));
  if (record) await cp(record, join(folder, 'git', basename(record)), WHOLE);
}

export async function moveFilesAside({ path, folder }: Aside): Promise<void> {
  if (existsSync(path)) await rename(path, join(folder, 'files'));
}

/** Safe to repeat, as the files come last. */
export async function bringBack(source: Checkout, { path, branch, folder, tip }: Aside): Promise<void> {
  const { common, record: present } = await recordOf(source, path);
  const [id] = namesIn(join(folder, 'git'));
  const record = id && join(common, 'worktrees', id);
  const now = await source.commitOf(`refs/heads/${branch}`);
  const obstacle =
    (existsSync(path) && path) ||
    (now && now !== tip && `The branch ${branch}`) ||
    (record && record !== present && existsSync(record) && `The worktree name ${id}`);
  if (obstacle)
    throw new Problem(
      'conflict',
      `${obstacle} is in use again. Remove that first, or copy what you need from ${join(folder, 'files')}.`,
    );
  // An index comes after its pack, as git would otherwise find it without one.
  for (const name of namesIn(join(folder, 'packs')).reverse())
    await cp(join(folder, 'packs', name), join(common, 'objects', 'pack', name), { force: false });
  if (tip && !now) await source.read('branch', '--no-track', '--', branch, tip);
  if (record) {
    await deleteFolder(record);
    await cp(join(folder, 'git', id), record, WHOLE);
  }
  const files = join(folder, 'files');
  if (!record || !existsSync(files)) return;
  await writeFile(join(files, '.git'), `gitdir: ${record}\n`);
  await mkdir(dirname(path), { recursive: true });
  await rename(files, path);
}

/** Copies files into a tree, each whole or not at all, so that what a kill has cut is simply still missing. */
import { constants, type Stats } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, rename, rm, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type Checkout, PATIENT } from '../../git/git.ts';
import { describeError } from '../../model/problem.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import type { FilesToCopy } from './files-to-copy.ts';

/** At the tree's root, while one file is on its way. */
const PARTIAL = '.reeve-partial-copy';

interface Copying {
  source: string;
  root: string;
  signal: AbortSignal;
  /** Those that are known to be real folders of the tree. */
  folders: Set<string>;
  made: Set<string>;
}

/** What is there already stays, and what the source lacks is passed over, as one list serves many repositories. */
export async function copyInto(
  tree: Checkout,
  source: string,
  { named, ignored }: FilesToCopy,
  signal: AbortSignal,
): Promise<void> {
  const root = tree.path;
  await rm(join(root, PARTIAL), { force: true });

  async function copyAll(names: string[]): Promise<Set<string>> {
    const copying = { source, root, signal, folders: new Set(['.']), made: new Set<string>() };
    for (const name of names) {
      await copy(copying, join(name).replace(/\/$/, '')).catch(async (error) => {
        await rm(join(root, PARTIAL), { force: true });
        throw new Error(`${name} could not be copied to the worktree (${describeError(error)}).`);
      });
    }
    return copying.made;
  }

  await copyAll(named);
  const unasked = await copyAll(ignored);
  if (unasked.size === 0) return;
  // The tree's own commit may not ignore them, and a secret would then be committed as work.
  for (const name of await tree.with(PATIENT).list('ls-files', '--others', '--exclude-standard', '-z'))
    if (unasked.has(name)) await rm(join(root, name));
}

async function copy(copying: Copying, name: string): Promise<void> {
  const { source, root, signal } = copying;
  signal.throwIfAborted();
  const [from, to, partial] = [join(source, name), join(root, name), join(root, PARTIAL)];
  const original = await statsIfThere(from);
  if (!original || from === root) return;
  if (original.isDirectory()) {
    if (!(await makeFolder(copying, name))) return;
    for (const entry of await readdir(from)) await copy(copying, join(name, entry));
    return;
  }
  if (!(original.isFile() || original.isSymbolicLink()) || !(await makeFolder(copying, dirname(name))))
    return;
  if (await statsIfThere(to)) return;
  if (original.isFile()) {
    await copyFile(from, partial, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  } else {
    await symlink(await targetOf(from, source), partial);
  }
  await rename(partial, to);
  copying.made.add(name);
}

/** False where the tree has a file or a link in its place. A link that was committed could lead anywhere. */
async function makeFolder(copying: Copying, name: string): Promise<boolean> {
  if (copying.folders.has(name)) return true;
  if (!(await makeFolder(copying, dirname(name)))) return false;
  const path = join(copying.root, name);
  const present = await statsIfThere(path);
  if (present && !present.isDirectory()) return false;
  if (!present)
    await mkdir(path, { mode: ((await statsIfThere(join(copying.source, name)))?.mode ?? 0) | 0o700 });
  copying.folders.add(name);
  return true;
}

/** A relative link out of the checkout would lead nowhere from the tree. */
async function targetOf(link: string, source: string): Promise<string> {
  const target = await readlink(link);
  const whole = resolve(dirname(link), target);
  return isAbsolute(target) || isAtOrInside(whole, source) ? target : whole;
}

/** Throws for what cannot be read, which must not pass for missing. */
function statsIfThere(path: string): Promise<Stats | null> {
  return lstat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
    throw error;
  });
}

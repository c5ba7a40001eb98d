/** Carries a plan out. Each step looks at the disk first, so that it can be run again after a kill at any point. */
import { constants } from 'node:fs';
import { chmod, mkdir, open, readFile, readlink, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { describeError } from '../model/problem.ts';
import { codeOf } from '../system/error-code.ts';
import { statsOf } from '../system/files.ts';
import { hashOf, look, stampOf } from './disk.ts';
import { type Applied, type Entry, isSameEntry, type PlannedFile, type RestorePlan } from './model.ts';
import { foldersAbove, type Name, onDisk, parentOf, within } from './names.ts';
import { blobIdOf, type Store } from './store.ts';
import { DRAFT_PREFIX, namesIn } from './survey.ts';

/** Bounds the content that is in memory. */
const FILES_AT_ONCE = 32;
const CHANGED = 'it has changed since the checkpoint';
const REFUSALS: Record<string, string> = {
  EACCES: 'it or its folder may not be written to',
  EPERM: 'it or its folder may not be written to',
  EROFS: 'its file system is read-only',
  ENOSPC: 'the disk is full',
};

interface Site {
  directory: string;
  maxFileBytes: number;
}

export async function applyPlan(store: Store, site: Site, { files, folders }: RestorePlan): Promise<Applied> {
  const applied: Applied = { restored: [], skipped: [] };
  const modes = new Map(folders.make.map(({ name, mode }) => [name, mode]));

  async function restoreAll(some: PlannedFile[]): Promise<void> {
    for (let start = 0; start < some.length; start += FILES_AT_ONCE) {
      const batch = some.slice(start, start + FILES_AT_ONCE);
      // Reading what is to be replaced proves that the store can bring it back.
      const blobs = batch.flatMap(({ from, to }) => [from?.blob ?? [], to?.blob ?? []].flat());
      const contents = await store.readBlobs(blobs);
      for (const file of batch) {
        const content = file.to && contents[blobs.indexOf(file.to.blob)];
        await (file.to && content ? write(site, file, file.to, content, modes) : erase(site, file)).then(
          () => applied.restored.push(file.path),
          (error) =>
            applied.skipped.push({
              path: file.path,
              reason: REFUSALS[String(codeOf(error))] ?? describeError(error),
            }),
        );
      }
    }
  }

  // Until the end, since a folder's own mode may forbid writing in it.
  for (const { name, mode } of folders.make) await setFolderMode(site, name, mode | 0o700);
  await restoreAll(files.filter(({ to }) => !to));
  for (const name of folders.remove) {
    // It fails on a folder that someone has put something in.
    if (isReachable(site, name)) await rmdir(onDisk(site.directory, name)).catch(() => {});
  }
  await restoreAll(files.filter(({ to }) => to));
  for (const { name, isWanted } of folders.make) {
    if (isWanted) await makeFolders(site, [...foldersAbove(name), name], modes).catch(() => {});
  }
  for (const { name, mode } of folders.make.toReversed()) await setFolderMode(site, name, mode);
  return applied;
}

async function setFolderMode(site: Site, name: Name, mode: number): Promise<void> {
  if (isReachable(site, `${name}/.`)) await chmod(onDisk(site.directory, name), mode).catch(() => {});
}

/** Whether all above it are real folders. */
function isReachable({ directory }: Site, name: Name): boolean {
  return foldersAbove(name).every((folder) => statsOf(onDisk(directory, folder))?.isDirectory());
}

/** What is there now. A folder is no file; `other` is what no checkpoint could hold. */
async function entryAt(site: Site, name: Name): Promise<Entry | null | 'other'> {
  const path = onDisk(site.directory, name);
  const stats = isReachable(site, name) ? look(path) : null;
  if (stats === 'unreadable') return 'other';
  if (!stats || stats.isDirectory()) return null;
  if (stats.isSymbolicLink())
    return { blob: blobIdOf(await readlink(path, 'buffer')), isLink: true, mode: 0 };
  if (!stats.isFile() || stats.size > site.maxFileBytes) return 'other';
  const content = await readFile(path, {
    flag: constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  });
  const isSteady = stampOf(statsOf(path)) === stampOf(stats);
  return isSteady ? { blob: blobIdOf(content), isLink: false, mode: stats.mode & 0o7777 } : 'other';
}

/** False if it has been done. Throws if it is neither as planned nor as it was. */
async function isToDo(site: Site, { name, from, to }: PlannedFile): Promise<boolean> {
  const now = await entryAt(site, name);
  if (now !== 'other' && isSameEntry(now, to)) return false;
  if (now === 'other' || !isSameEntry(now, from))
    throw new Error(from ? CHANGED : 'something else is in its place');
  return true;
}

async function erase(site: Site, file: PlannedFile): Promise<void> {
  if (await isToDo(site, file)) await unlink(onDisk(site.directory, file.name));
}

async function write(
  site: Site,
  file: PlannedFile,
  to: Entry,
  content: Buffer,
  modes: Map<Name, number>,
): Promise<void> {
  const { name } = file;
  const path = onDisk(site.directory, name);
  const draft = onDisk(site.directory, within(parentOf(name), DRAFT_PREFIX + hashOf(name)));
  if (isReachable(site, name)) await rm(draft, { force: true });
  if (!(await isToDo(site, file))) return;
  await makeFolders(site, foldersAbove(name), modes);
  if (statsOf(path)?.isDirectory()) await removeEmptyFolders(site, name);
  try {
    if (to.isLink) await symlink(content, draft);
    else await writeDraft(draft, content, to.mode);
    // Writing took time, in which an editor may have saved.
    if (await isToDo(site, file)) await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(path: Buffer, content: Buffer, mode: number): Promise<void> {
  const handle = await open(path, 'wx', 0o600);
  try {
    await handle.writeFile(content);
    await handle.chmod(mode);
  } finally {
    await handle.close();
  }
}

async function makeFolders({ directory }: Site, names: Name[], modes: Map<Name, number>): Promise<void> {
  for (const name of names) {
    const path = onDisk(directory, name);
    const stats = statsOf(path);
    if (!stats) await mkdir(path, (modes.get(name) ?? 0o777) | 0o700);
    else if (!stats.isDirectory()) throw new Error('a file or link is in the place of its folder');
  }
}

async function removeEmptyFolders(site: Site, folder: Name): Promise<void> {
  for (const name of await namesIn(site.directory, folder)) {
    if (statsOf(onDisk(site.directory, name))?.isDirectory()) await removeEmptyFolders(site, name);
  }
  await rmdir(onDisk(site.directory, folder)).catch(() => {
    throw new Error('a folder with other files is in its place');
  });
}

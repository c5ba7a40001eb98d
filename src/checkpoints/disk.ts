import { randomBytes } from 'node:crypto';
import { lstatSync, type PathLike, type Stats } from 'node:fs';
import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../system/error-code.ts';
import { statsOf } from '../system/files.ts';
import { inSlices } from '../system/in-slices.ts';
import { sha256 } from '../system/sha256.ts';

export function hashOf(content: string | Buffer): string {
  return sha256(content).slice(0, 32);
}

export function randomName(): string {
  return randomBytes(8).toString('hex');
}

/** Of a link itself. Null if nothing is there, and `unreadable` if that cannot be told. */
export function look(path: PathLike): Stats | null | 'unreadable' {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch (error) {
    return codeOf(error) === 'ENOTDIR' ? null : 'unreadable';
  }
}

/** Differs after any change to a file, to the precision of the file system's clock. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mode} ${stats.ctimeMs}` : '';
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** Owner-only, and whole or not at all. */
export async function writeWhole(path: string, content: string | Buffer): Promise<void> {
  await makePrivateFolder(dirname(path));
  const draft = join(dirname(path), `.${randomName()}`);
  await writeFile(draft, content, { mode: 0o600 });
  await rename(draft, path);
}

/** Waits until the files, and their names, would outlast a loss of power. */
export async function flush(files: string[]): Promise<void> {
  for (const path of new Set([...files, ...files.map(dirname)])) {
    const handle = await open(path);
    await handle.sync().finally(() => handle.close());
  }
}

/** None only if the folder is missing: what cannot be listed must not pass for unused. */
export function listFolder(path: string): Promise<string[]> {
  return readdir(path).catch((error) => (codeOf(error) === 'ENOENT' ? [] : Promise.reject(error)));
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}

/** The bytes that it takes on disk, with all that is in it. */
export async function roomOf(path: string): Promise<number> {
  const stats = statsOf(path);
  let bytes = (stats?.blocks ?? 0) * 512;
  if (!stats?.isDirectory()) return bytes;
  for await (const name of inSlices(await listFolder(path))) bytes += await roomOf(join(path, name));
  return bytes;
}

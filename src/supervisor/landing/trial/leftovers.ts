/** Tells what the set-up made in a tree from what checks have left there. Git is not asked: a check can change what it ignores. */
import { lstatSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';

/** From each path that the set-up made, to how it left it. */
export type Made = Map<string, string>;

const FOLDER = 'folder';

export interface Tracked {
  files: Set<string>;
  folders: Set<string>;
}

export function trackedOf(files: string[]): Tracked {
  const folders = new Set<string>();
  for (const file of files)
    for (let folder = dirname(file); folder !== '.' && !folders.has(folder); folder = dirname(folder))
      folders.add(folder);
  return { files: new Set(files), folders };
}

/** Not by ctime, which changes whenever a package manager links the same file into another tree. */
function markOf(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ino}` : 'gone';
}

/** `visit` gets every folder, and each file that the commit lacks. It says whether to look inside. */
async function walk(
  root: string,
  tracked: Tracked,
  visit: (name: string, isFolder: boolean) => boolean,
): Promise<void> {
  async function walkFolder(prefix: string): Promise<void> {
    const inner: string[] = [];
    for (const entry of await readdir(`${root}/${prefix}`, { withFileTypes: true })) {
      const name = prefix + entry.name;
      const isFolder = entry.isDirectory();
      if (name === '.git' || (!isFolder && tracked.files.has(name))) continue;
      if (visit(name, isFolder) && isFolder) inner.push(`${name}/`);
    }
    await Promise.all(inner.map(walkFolder));
  }
  await walkFolder('');
}

/** For right after the set-up. */
export async function listMade(root: string, tracked: Tracked): Promise<Made> {
  const made: Made = new Map();
  await walk(root, tracked, (name, isFolder) => {
    if (!(isFolder && tracked.folders.has(name)))
      made.set(name, isFolder ? FOLDER : markOf(`${root}/${name}`));
    return true;
  });
  return made;
}

/** Removes all that neither the commit has nor the set-up made. Says whether what the set-up made is as it left it. */
export async function removeLeftovers(root: string, tracked: Tracked, made: Made): Promise<boolean> {
  const leftovers: string[] = [];
  let intact = 0;
  await walk(root, tracked, (name, isFolder) => {
    const mark = made.get(name);
    if (mark === undefined) {
      if (isFolder && tracked.folders.has(name)) return true;
      leftovers.push(name);
      return false;
    }
    if (mark === (isFolder ? FOLDER : markOf(`${root}/${name}`))) intact += 1;
    return true;
  });
  if (intact < made.size) return false;
  for (const name of leftovers) await rm(`${root}/${name}`, { recursive: true, force: true });
  return true;
}

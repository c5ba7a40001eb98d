import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** The files below `root`, relative to it and the shallowest first. It stops once it has met more than `most` entries. */
export async function walk(
  root: string,
  most: number,
  isSkipped: (name: string) => boolean,
): Promise<string[]> {
  const files: string[] = [];
  const directories = [''];
  for (const directory of directories) {
    if (files.length + directories.length > most) break;
    for (const entry of await readdir(join(root, directory), { withFileTypes: true }).catch(() => [])) {
      if (!isSkipped(entry.name))
        (entry.isDirectory() ? directories : files).push(join(directory, entry.name));
    }
  }
  return files;
}

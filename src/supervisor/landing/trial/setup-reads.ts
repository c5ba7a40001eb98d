/** Finds which of a commit's files a set-up has read, by their times of access. What it made of them goes stale with them. */
import { lstatSync } from 'node:fs';
import { readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';

/** `all` where the disk does not tell. */
export const Reads = z.union([z.literal('all'), z.array(z.string())]);
export type Reads = z.infer<typeof Reads>;

/** For a tree that was just written: a disk may note only the first reading of a file. Call the result after the set-up. */
export async function watchReads(tree: string): Promise<(files: string[]) => Reads> {
  const probe = join(dirname(tree), '.probe');
  await writeFile(probe, 'probe');
  const { mtimeMs: begunAt } = await stat(probe);
  await utimes(probe, 0, 0);
  await readFile(probe);
  // Whole seconds are too coarse to tell a reading from the writing before it.
  if ((await stat(probe)).atimeMs % 1000 === 0) return () => 'all';
  return (files) =>
    files.filter((file) => {
      try {
        const stats = lstatSync(join(tree, file));
        return stats.isFile() && (stats.atimeMs > stats.mtimeMs || stats.mtimeMs > begunAt);
      } catch {
        return true;
      }
    });
}

import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Checkout } from './git.ts';

/** Lends a copy of the index, so that looking at the work stages nothing. */
export async function withScratchIndex<T>(
  checkout: Checkout,
  use: (scratch: Checkout) => Promise<T>,
): Promise<T> {
  const own = await checkout.gitPath('index');
  const directory = await mkdtemp(join(tmpdir(), 'reeve-index-'));
  const index = join(directory, 'index');
  try {
    // A repository with no commit may have none yet.
    const times = await stat(own).catch(() => null);
    if (times) {
      await copyFile(own, index);
      // By its time git knows which entries to distrust: those of files saved in the same instant.
      await utimes(index, times.atime, Math.floor(times.mtimeMs / 1000));
    }
    return await use(checkout.with({ index }));
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

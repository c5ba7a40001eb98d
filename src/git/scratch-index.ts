import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Checkout } from './git.ts';
import { isOrWasPlaceholder, isPlaceholder } from './placeholders.ts';

/** The id of an empty file, in both of git's hashes. An entry that is only intended has it too. */
const EMPTY_FILE =
  / (e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813) A$/;

/** Lends a copy of the index, so that looking at the work stages nothing and runs no hook. */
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
    return await use(checkout.with({ index, skipsHooks: true }));
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** For after `git add`, at the root of the working tree. */
export async function dropPlaceholders(scratch: Checkout): Promise<void> {
  const listAdded = (base: string) =>
    scratch.list('diff-index', '--cached', '--diff-filter=A', '-z', base, '--');
  const fields = await listAdded('HEAD').catch(async () => listAdded(await scratch.emptyTree()));
  const placeholders = fields.filter((name, index) => {
    if (index % 2 === 0) return false;
    const path = join(scratch.path, name);
    return EMPTY_FILE.test(fields[index - 1] ?? '') ? isOrWasPlaceholder(path) : isPlaceholder(path);
  });
  if (placeholders.length === 0) return;
  await scratch
    .with({ input: placeholders.join('\0') })
    .read('update-index', '--force-remove', '-z', '--stdin');
}

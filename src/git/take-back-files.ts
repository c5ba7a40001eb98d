import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statsOf } from '../system/files.ts';
import { type Checkout, PATIENT } from './git.ts';
import { withScratchIndex } from './scratch-index.ts';

/**
 * Undoes a checkout of `to` that was cut off, by the index, which it had not reached. A file goes only if it is
 * exactly what git was writing, or still empty: anything else is the person's.
 */
export async function takeBackFiles(root: Checkout, from: string, to: string): Promise<void> {
  const unreached = new Set(await root.list('diff-index', '--cached', '--name-only', '-z', to, '--'));
  const paths = (await root.changedBetween(from, to)).filter((path) => unreached.has(path));
  const incoming = new Set(await root.list('ls-tree', '-r', '--name-only', '-z', to));
  const differing = await withScratchIndex(root, async (scratch) => {
    await scratch.read('read-tree', '--reset', '-i', to);
    await scratch.with(PATIENT).run('update-index', '-q', '--refresh');
    return new Set(await scratch.list('diff-files', '--name-only', '-z'));
  });
  for (const path of paths.filter((path) => incoming.has(path))) {
    const stats = statsOf(join(root.path, path));
    if (stats && !stats.isDirectory() && (stats.size === 0 || !differing.has(path)))
      rmSync(join(root.path, path));
    removeEmptyFolders(root.path, dirname(path));
  }
  const deleted = new Set(await root.list('ls-files', '--deleted', '-z'));
  const missing = paths.filter((path) => deleted.has(path));
  if (missing.length > 0)
    await root.with({ ...PATIENT, input: missing.join('\0') }).read('checkout-index', '-z', '--stdin');
}

function removeEmptyFolders(root: string, folder: string): void {
  try {
    for (let left = folder; left !== '.'; left = dirname(left)) rmdirSync(join(root, left));
  } catch {
    // It holds something.
  }
}

import { createHash } from 'node:crypto';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { walk } from '../system/walk.ts';
import { type Checkout, changedPaths } from './git.ts';
import { isPlaceholder } from './placeholders.ts';

const MOST_FILES = 20_000;
/** A larger file counts by its size and time. */
const LARGEST_READ_BYTES = 1024 * 1024;

/** Changes whenever the work in a directory does. What git ignores does not count, nor does a file saved unchanged. */
export async function digestTree(checkout: Checkout): Promise<string> {
  const cwd = checkout.path;
  const hash = createHash('sha256');
  const [head, top, status] = await Promise.all([
    checkout.run('rev-parse', '--verify', 'HEAD^{tree}'),
    checkout.run('rev-parse', '--show-toplevel'),
    checkout.run('status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', '.'),
  ]);
  const files = status.failed
    ? (await walk(cwd, MOST_FILES, (name) => name === 'node_modules'))
        .map((path) => join(cwd, path))
        .filter((path) => !isPlaceholder(path))
    : changedPaths(status.stdout.split('\0'), top.stdout).map((path) => join(top.stdout, path));
  hash.update(head.stdout);
  for (const path of files.sort().slice(0, MOST_FILES))
    hash.update(`\0${path}\0`).update(await contentOf(path));
  return hash.digest('hex');
}

async function contentOf(path: string): Promise<Buffer | string> {
  try {
    const stat = await lstat(path);
    if (!stat.isFile() || stat.size > LARGEST_READ_BYTES) return `${stat.size} ${stat.mtimeMs}`;
    return Buffer.concat([Buffer.from(`${stat.mode} `), await readFile(path)]);
  } catch {
    return 'gone';
  }
}

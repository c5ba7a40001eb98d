import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Where a write to this absolute path would land, with links resolved; its last parts need not exist
 * yet. Null if that cannot be told, as with a link that leads nowhere.
 */
export function realPath(path: string): string | null {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
    const parent = basename(path) === '..' ? null : realPath(dirname(path));
    return parent && join(parent, basename(path));
  } catch {
    return null;
  }
}

/** For a path that `isInside` the directory. Many times quicker than `relative`. */
export function below(path: string, directory: string): string {
  return path.slice(directory.length).replace(/^\//, '');
}

export function isInside(path: string, directory: string): boolean {
  return path.startsWith(directory.endsWith('/') ? directory : `${directory}/`);
}

export function isAtOrInside(path: string, directory: string): boolean {
  return path === directory || isInside(path, directory);
}

/** Each once. One that cannot be resolved stays as it is. */
export function realPaths(paths: string[]): string[] {
  return [...new Set(paths.map((path) => realPath(path) ?? path))];
}

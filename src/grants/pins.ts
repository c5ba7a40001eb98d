import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { Grant } from '../model/grant.ts';
import { LIMITS } from '../model/limits.ts';

/** Null unless it is a regular file of a size that can be pinned. */
export function digestOf(path: string): string | null {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= LIMITS.pinBytes
      ? createHash('sha256').update(readFileSync(path)).digest('hex')
      : null;
  } catch {
    return null;
  }
}

export function changedPin({ pins }: Grant): string | undefined {
  return pins.find(({ path, sha256 }) => digestOf(path) !== sha256)?.path;
}

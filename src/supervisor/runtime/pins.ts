import { isAbsolute, resolve } from 'node:path';
import type { Grant } from '../../model/grant.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { digestOf } from '../../system/files.ts';

export function pinFiles(names: string[], dir: string): Grant['pins'] {
  return names.map((name) => {
    const path = resolve(dir, name);
    const sha256 = digestOf(path);
    if (sha256) return { path, sha256 };
    throw new Problem(
      'usage',
      `pin: ${path} is not a file of at most ${LIMITS.pinBytes / 2 ** 20} MiB. Check the path.`,
    );
  });
}

/** A relative pin may differ from one working tree to the next, so it never makes its grant lapse. */
export function changedPin({ pins }: Pick<Grant, 'pins'>): string | undefined {
  return pins.find(({ path, sha256 }) => isAbsolute(path) && digestOf(path) !== sha256)?.path;
}

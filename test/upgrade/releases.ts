/** The released builds of Reeve, made from git's history with this checkout's dependencies. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe } from 'vitest';
import { NO_HISTORY } from '../rig/no-skips.ts';
import { ROOT } from '../rig/places.ts';
import '../rig/slow.ts';

export interface Release {
  version: string;
  commit: string;
}

export const FIRST_RELEASE: Release = {
  version: '0.1.0',
  commit: 'a010cccf6001fcbb66c11f92ef214a0e661efd1b',
};
export const RELEASES = [FIRST_RELEASE];

const CACHE = join(ROOT, '.cache', 'releases');

/** Skips only where the commit is missing, as in a shallow clone or a tarball. */
export function describeRelease(release: Release, title: string, body: () => void): void {
  const { failed } = execaSync('git', ['cat-file', '-e', `${release.commit}^{commit}`], {
    cwd: ROOT,
    reject: false,
  });
  const why = failed ? ` ${NO_HISTORY}` : '';
  describe.skipIf(failed)(`${title} ${release.version}${why}`, body);
}

/** Resolves with its checkout, and the `reeve` in that. */
export async function buildRelease({ commit }: Release) {
  const root = join(CACHE, commit);
  const built = { root, launcher: join(root, 'bin', 'reeve.js') };
  if (existsSync(root)) return built;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${root}-`);
  try {
    await execa('git', ['archive', commit, ':!test', ':!docs', ':!biome.json*'], { cwd: ROOT }).pipe('tar', [
      '-x',
      '-C',
      draft,
    ]);
    symlinkSync('../../../node_modules', join(draft, 'node_modules'));
    await execa(process.execPath, [join(draft, 'scripts', 'build.js')], { cwd: draft });
    // Another worker may have been quicker.
    if (!existsSync(root)) renameSync(draft, root);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return built;
}

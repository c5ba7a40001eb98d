import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { Checkout } from './git.ts';

/** The first with `merge-tree --write-tree`. */
const OLDEST = '2.38';

/** The version of the git on the PATH. Throws a `Problem` unless Reeve can do all of its work with that. */
export async function checkGit(environment: Environment): Promise<string> {
  const [version] =
    /\d+\.\d+(\.\d+)?/.exec((await new Checkout('/', environment).find('version')) ?? '') ?? [];
  if (!version)
    throw new Problem(
      'failed',
      'It is not on the PATH, so there are no diffs, worktrees or merges. Install it.',
    );
  if (version.localeCompare(OLDEST, 'en', { numeric: true }) >= 0) return version;
  throw new Problem(
    'failed',
    `${version} is too old to merge a session's work. Upgrade it to ${OLDEST} or later.`,
  );
}

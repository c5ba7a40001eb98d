import { elide } from '../model/item.ts';
import { LIMITS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import type { ReviewTarget } from '../model/review.ts';
import type { Git } from './git.ts';

const PLAIN = ['--no-color', '--no-ext-diff', '--no-textconv'];
const MOST_UNTRACKED = 100;

/** What a review is about. Throws a `Problem` if the target does not exist, or holds no change. */
export async function reviewDiff(git: Git, target: ReviewTarget): Promise<string> {
  if ((await git('rev-parse', '--is-inside-work-tree')).failed) {
    throw new Problem(
      'failed',
      "The session's directory is not in a git repository, so there is nothing to review.",
    );
  }
  const diff = await diffOf(git, target);
  if (diff.trim() === '')
    throw new Problem('failed', 'There are no changes there. Review another branch or commit.');
  return elide(diff, LIMITS.reviewDiffLength);
}

/** All that has changed since a commit, committed or not. Empty outside a repository. */
export async function diffSince(git: Git, commit: string | null): Promise<string> {
  const tracked = await git('diff', ...PLAIN, commit ?? '--cached', '--');
  return tracked.failed
    ? ''
    : elide([tracked.stdout, ...(await untrackedDiffs(git))].join('\n'), LIMITS.reviewDiffLength);
}

async function diffOf(git: Git, target: ReviewTarget): Promise<string> {
  switch (target.type) {
    case 'commit':
      return (await git('show', ...PLAIN, await resolve(git, target.commit), '--')).stdout;
    case 'branch':
      return (await git('diff', ...PLAIN, '--merge-base', await resolve(git, target.base), '--')).stdout;
    case 'uncommitted': {
      const againstHead = await git('diff', ...PLAIN, 'HEAD', '--');
      const tracked = againstHead.failed ? await git('diff', ...PLAIN, '--cached') : againstHead;
      return [tracked.stdout, ...(await untrackedDiffs(git))].join('\n');
    }
  }
}

async function untrackedDiffs(git: Git): Promise<string[]> {
  const files = (await git('ls-files', '-z', '--others', '--exclude-standard')).stdout
    .split('\0')
    .filter(Boolean);
  const diffs = files.slice(MOST_UNTRACKED).map((file) => `Also new, not shown: ${file}`);
  for (const file of files.slice(0, MOST_UNTRACKED).reverse()) {
    diffs.unshift((await git('diff', ...PLAIN, '--no-index', '--', '/dev/null', file)).stdout);
  }
  return diffs;
}

async function resolve(git: Git, name: string): Promise<string> {
  const { stdout, failed } = await git('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`);
  if (failed)
    throw new Problem(
      'not-found',
      `There is no branch or commit "${name}". \`git branch\` lists the branches.`,
    );
  return stdout;
}

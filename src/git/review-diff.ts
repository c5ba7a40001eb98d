/** The text that a reviewer is given. */
import { unifiedDiff } from '../model/file-change.ts';
import { elide } from '../model/item.ts';
import { LIMITS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import type { ReviewTarget } from '../model/review.ts';
import { type Comparison, diffOf } from './diff.ts';
import type { Checkout } from './git.ts';

const PLAIN = ['--no-color', '--no-ext-diff', '--no-textconv'];

/** What a review is about. Throws a `Problem` if the target does not exist, or holds no change. */
export async function reviewDiff(checkout: Checkout, target: ReviewTarget): Promise<string> {
  if (!(await checkout.find('rev-parse', '--is-inside-work-tree'))) {
    throw new Problem(
      'failed',
      "The session's directory is not in a git repository, so there is nothing to review.",
    );
  }
  const diff = await changesIn(checkout, target);
  if (diff.trim() === '')
    throw new Problem('failed', 'There are no changes there. Review another branch or commit.');
  return elide(diff, LIMITS.reviewDiffLength);
}

/** All that has changed since a commit, committed or not. Empty where git cannot tell, as outside a repository. */
export async function diffSince(checkout: Checkout, commit: string | null): Promise<string> {
  return elide(await workSince(checkout, commit).catch(() => ''), LIMITS.reviewDiffLength);
}

async function changesIn(checkout: Checkout, target: ReviewTarget): Promise<string> {
  if (target.type === 'uncommitted') return workSince(checkout, await checkout.commitOf('HEAD'));
  const name = target.type === 'commit' ? target.commit : target.base;
  const commit = await checkout.commitOf(name);
  if (!commit)
    throw new Problem(
      'not-found',
      `There is no branch or commit "${name}". \`git branch\` lists the branches.`,
    );
  if (target.type === 'commit') return (await checkout.run('show', ...PLAIN, commit, '--')).stdout;
  const base = await checkout.find('merge-base', commit, 'HEAD');
  if (!base) throw new Problem('failed', `The work shares no commit with "${name}". Name another branch.`);
  return workSince(checkout, base);
}

function workSince(checkout: Checkout, base: string | null): Promise<string> {
  return workDiff(checkout, { base });
}

export async function workDiff(checkout: Checkout, comparison: Comparison): Promise<string> {
  const files = await diffOf(checkout, comparison, true);
  return unifiedDiff(
    files.map((file) => (file.note ? { ...file, diff: `(${file.note})\n${file.diff}` } : file)),
  );
}

import { type Checkout, PATIENT } from '../git/git.ts';
import { Problem } from '../model/problem.ts';
import { tipAt } from './remote.ts';

export interface Push {
  remote: string;
  branch: string;
  commit: string;
  /** What Reeve pushed last, where that was never on the branch, as with a squashed commit. */
  pushedBefore?: string | null;
}

/** Safe to repeat. It replaces only commits that are the session's own, and that it has since rewritten. */
export async function push(root: Checkout, wish: Push): Promise<void> {
  const { remote, branch, commit } = wish;
  const ref = `refs/heads/${branch}`;
  const url = await root.read('remote', 'get-url', '--push', '--', remote);
  const isFetchedThere = url === (await root.read('remote', 'get-url', '--', remote));
  const tip = await tipAt(root, isFetchedThere ? remote : url, branch);
  if (tip && (await root.isAncestor(commit, tip))) return;
  const replaces = tip && !(await root.isAncestor(tip, commit));
  if (replaces && !(await isOwn(root, tip, wish)))
    throw new Problem(
      'conflict',
      `${branch} on ${remote} has commits that this work lacks, so nothing was pushed. Run \`git pull --no-rebase ${remote} ${branch}\` in its worktree, and land it again.`,
    );
  // The lease fails the push if anyone has pushed since the look above.
  const lease = replaces ? [`--force-with-lease=${ref}:${tip}`] : [];
  await root.with(PATIENT).read('push', '--no-follow-tags', ...lease, '--', remote, `${commit}:${ref}`);
}

/** The branch was once there, and nobody else wrote any commit that would go. */
async function isOwn(root: Checkout, tip: string, { branch, commit, pushedBefore }: Push): Promise<boolean> {
  const earlier = (await root.find('rev-list', '--walk-reflogs', `refs/heads/${branch}`, '--')) ?? '';
  if (tip !== pushedBefore && !earlier.split('\n').includes(tip)) return false;
  const self = /<(.*)>/.exec(await root.read('var', 'GIT_AUTHOR_IDENT'))?.[1];
  const authors = await root.read('rev-list', '--no-commit-header', '--format=%ae', tip, `^${commit}`, '--');
  return authors.split('\n').every((author) => author === self);
}

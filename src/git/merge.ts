/** Merging is worked out among git's objects. A branch or a working tree is touched only by the last step. */
import { existsSync } from 'node:fs';
import { describeFew } from '../model/format.ts';
import { Problem } from '../model/problem.ts';
import { describeUnderWay, underWayIn } from './commit.ts';
import { type Checkout, PATIENT } from './git.ts';
import { hiddenObstacleIn } from './in-the-way.ts';
import type { Journal } from './journal.ts';
import { whenFree } from './locks.ts';
import { REFLOG_ACTION } from './move-script.ts';
import { checkoutOf } from './repository.ts';

const MOST_NAMED = 100;

const REFLOG_READ = 500;

/** For commits that only stand in for uncommitted work, where the person may have no name set. */
export const NOBODY = ['-c', 'user.name=Reeve', '-c', 'user.email=reeve@invalid'];

export async function tipOf(repository: Checkout, branch: string): Promise<string> {
  const tip = await repository.commitOf(`refs/heads/${branch}`);
  if (tip) return tip;
  throw new Problem('not-found', `There is no branch "${branch}". Name another with \`reeve merge --into\`.`);
}

/** The commit that committing `tree` would make, on no branch. */
export async function standIn(root: Checkout, tree: string): Promise<string> {
  const parents = await Promise.all([root.commitOf('HEAD'), root.commitOf('MERGE_HEAD')]);
  const flags = parents.flatMap((parent) => (parent ? ['-p', parent] : []));
  return root.read(...NOBODY, 'commit-tree', '--no-gpg-sign', ...flags, '-m', 'Uncommitted work', tree);
}

export async function tryMerge(
  repository: Checkout,
  tip: string,
  work: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', tip, work];
  const { exitCode, stdout, stderr } = await repository.with(PATIENT).run(...args);
  const [tree, ...conflicts] = stdout.split('\0').filter(Boolean);
  if (tree && exitCode === 0) return { tree, conflicts: [] };
  // Some conflicts, such as those over a renamed directory, belong to no one file.
  if (tree && exitCode === 1) return { tree, conflicts: conflicts.length > 0 ? conflicts : ['.'] };
  const cause =
    exitCode === 129
      ? 'Merging needs git 2.38 or later. Upgrade it.'
      : `git merge-tree failed: ${stderr.trim()}.`;
  throw new Problem('failed', cause);
}

/** Why the target's working tree could not take the merged tree. Changes to other files are no obstacle. */
export async function obstacleIn(
  repository: Checkout,
  target: string,
  tip: string,
  tree: string,
): Promise<string | null> {
  const checkout = await checkoutOf(repository, target);
  if (!checkout) return null;
  if (!existsSync(checkout.path))
    return `${target} is checked out in ${checkout.path}, which is gone. Run \`git worktree prune\`.`;
  const operation = await underWayIn(checkout);
  if (operation) return describeUnderWay(operation, checkout);
  const incoming = new Set(await repository.changedBetween(tip, tree));
  // Naming them spares git a look at every file.
  const among = incoming.size <= MOST_NAMED ? [...incoming] : [];
  const inTheWay = (await checkout.uncommitted(among)).filter((path) => incoming.has(path));
  if (inTheWay.length === 0) return hiddenObstacleIn(checkout, [...incoming]);
  return `${checkout.path} has uncommitted changes to ${describeFew(inTheWay)}, which the merge would overwrite. Commit or stash them first.`;
}

export interface MergeWishes {
  /** Where the target is, and the commit that holds the work. */
  tip: string;
  work: string;
  /** One commit on the tip, with none of the work's own. */
  squash?: boolean;
  /** No fast-forward to work that has merged the tip in, which would push the target's own history aside. */
  keepsFirstParents?: boolean;
  /** For the merge commit or the squashed one. A fast-forward needs none. */
  message: string;
}

export type BuiltMerge =
  | { outcome: 'built'; commit: string; tree: string }
  | { outcome: 'conflict'; conflicts: string[] }
  | { outcome: 'nothing-to-merge' };

/** Makes the commit that the target would move to, on no branch, with the person's name and signing. No hook runs. */
export async function buildMerge(
  repository: Checkout,
  { tip, work, squash, keepsFirstParents, message }: MergeWishes,
): Promise<BuiltMerge> {
  if (await repository.isAncestor(work, tip)) return { outcome: 'nothing-to-merge' };
  const treeAt = (commit: string) => repository.read('rev-parse', `${commit}^{tree}`);
  if (
    !squash &&
    (await (keepsFirstParents ? isFirstParent(repository, tip, work) : repository.isAncestor(tip, work)))
  )
    return { outcome: 'built', commit: work, tree: await treeAt(work) };
  const { tree, conflicts } = await tryMerge(repository, tip, work);
  if (conflicts.length > 0) return { outcome: 'conflict', conflicts };
  if (squash && tree === (await treeAt(tip))) return { outcome: 'nothing-to-merge' };
  const signs = (await repository.find('config', '--type=bool', 'commit.gpgSign')) === 'true';
  const flags = [...(signs ? ['--gpg-sign'] : []), '-p', tip, ...(squash ? [] : ['-p', work])];
  const input = `${message.trimEnd()}\n`;
  const commit = await repository.with({ ...PATIENT, input }).read('commit-tree', ...flags, tree);
  return { outcome: 'built', commit, tree };
}

async function isFirstParent(repository: Checkout, tip: string, work: string): Promise<boolean> {
  const line = await repository.read('rev-list', '--first-parent', '--parents', work, `^${tip}`, '--');
  return line.split('\n').at(-1)?.split(' ')[1] === tip;
}

/** Begins to merge the target into a clean working tree, and leaves the conflicts marked. Returns their files. */
export function bringIn(journal: Journal, root: Checkout, target: string): Promise<string[]> {
  return beginMerge(journal, root, `refs/heads/${target}`);
}

/** The same for any ref or commit. */
export async function beginMerge(journal: Journal, root: Checkout, incoming: string): Promise<string[]> {
  const merge = [
    'merge',
    '--no-commit',
    '--no-ff',
    '--no-squash',
    '--no-autostash',
    '--no-overwrite-ignore',
    incoming,
  ];
  await whenFree(root, `${await root.gitPath('index')}.lock`, async () => true);
  // By the same names, so that its markers are those that git will write.
  const { tree } = await tryMerge(root, 'HEAD', incoming);
  const head = await root.read('rev-parse', 'HEAD');
  await journal.record(root, { kind: 'begin-merge', head, tree }, async (recorded) => {
    const { stderr } = await recorded.with(PATIENT).run(...merge);
    if (!(await root.commitOf('MERGE_HEAD')))
      throw new Problem('failed', `git merge failed: ${stderr.trim()}`);
  });
  return root.list('diff', '--name-only', '-z', '--diff-filter=U');
}

/** The files that Reeve's merges wrote into this working tree, while its head went from one commit to the other. */
export async function filesMergedBetween(
  checkout: Checkout,
  before: string,
  after: string,
): Promise<string[]> {
  const flags = ['--no-show-signature', '--format=%H %gs', `--max-count=${REFLOG_READ}`];
  const entries = (await checkout.find('reflog', 'show', ...flags, 'HEAD', '--'))?.split('\n') ?? [];
  const gained = new Set((await checkout.find('rev-list', after, `^${before}`, '--'))?.split('\n'));
  const files = [];
  for (const [index, entry] of entries.entries()) {
    const [commit = ''] = entry.split(' ');
    const [earlier] = entries[index + 1]?.split(' ') ?? [];
    if (earlier && gained.has(commit) && entry.startsWith(`${commit} ${REFLOG_ACTION}`))
      files.push(await checkout.changedBetween(earlier, commit));
  }
  return files.flat();
}

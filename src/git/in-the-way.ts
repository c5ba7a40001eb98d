/** What a merge would overwrite in a checkout, and `git status` does not show. */
import { dirname, join } from 'node:path';
import { describeFew } from '../model/format.ts';
import { statsOf } from '../system/files.ts';
import type { Checkout } from './git.ts';
import { withScratchIndex } from './scratch-index.ts';

/** With the next step. Null if there is nothing. */
export async function hiddenObstacleIn(checkout: Checkout, incoming: string[]): Promise<string | null> {
  const entries = await checkout.list('ls-files', '-v', '-z');
  const tags = new Map(entries.map((entry) => [entry.slice(2), entry.charAt(0)]));
  const untracked = await untrackedInTheWay(
    checkout,
    incoming.filter((path) => !tags.has(path)),
  );
  if (untracked.length > 0)
    return `${checkout.path} has ${describeFew(untracked)}, which git does not track and the merge would overwrite. Move that away first.`;
  // A sparse checkout marks the files that it leaves out in the same way.
  const overlooked = incoming.filter(
    (path) => /[Sa-z]/.test(tags.get(path) ?? '') && statsOf(join(checkout.path, path)),
  );
  const changed = overlooked.length > 0 ? await changedAmong(checkout, overlooked) : [];
  if (changed.length === 0) return null;
  const flag = tags.get(changed[0] ?? '')?.toUpperCase() === 'S' ? 'skip-worktree' : 'assume-unchanged';
  return `${checkout.path} has changes to ${describeFew(changed)}, which git was told to overlook and the merge would overwrite. Run \`git update-index --no-${flag}\` on that, and commit or stash it first.`;
}

function changedAmong(checkout: Checkout, paths: string[]): Promise<string[]> {
  return withScratchIndex(checkout, async (scratch) => {
    for (const flag of ['--no-skip-worktree', '--no-assume-unchanged'])
      await scratch.with({ input: paths.join('\0') }).read('update-index', flag, '-z', '--stdin');
    const changed = new Set(await scratch.uncommitted());
    return paths.filter((path) => changed.has(path));
  });
}

/** `read-tree` would overwrite those that git ignores. */
async function untrackedInTheWay(checkout: Checkout, added: string[]): Promise<string[]> {
  const occupied = new Set<string>();
  for (const path of added) {
    let place = path;
    while (place !== '.' && !statsOf(join(checkout.path, place))) place = dirname(place);
    if (place === path || (place !== '.' && !statsOf(join(checkout.path, place))?.isDirectory()))
      occupied.add(place);
  }
  if (occupied.size === 0) return [];
  return checkout.list('--literal-pathspecs', 'ls-files', '--others', '-z', '--', ...occupied);
}

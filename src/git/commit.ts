import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, PATIENT } from './git.ts';
import type { Journal } from './journal.ts';
import { stage } from './locks.ts';
import { isLook } from './look.ts';
import { dropPlaceholders, withScratchIndex } from './scratch-index.ts';
import { findUnread, leaveUnread } from './unread.ts';

const GITLINK = '160000 ';

/** By what git keeps on disk meanwhile. A rebase has the files of a cherry-pick too, so it comes first. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
  MERGE_HEAD: 'merge',
} as const;

/** What git has begun in a working tree, and not finished. */
export async function underWayIn(root: Checkout) {
  const directory = await root.read('rev-parse', '--absolute-git-dir');
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(directory, file)))?.[1] ?? null;
}

export function describeUnderWay(operation: string, { path }: Checkout): string {
  return `A ${operation} is under way in ${path}. Finish or abort it first.`;
}

/** The work as a commit would hold it: all of it, or the head with only these files changed. A look reads no huge file. */
export function treeOf(root: Checkout, only?: string[]): Promise<string> {
  return withScratchIndex(root, async (scratch) => {
    if (only) await scratch.read('read-tree', (await root.commitOf('HEAD')) ?? '--empty');
    if (isLook(root)) await leaveUnread(scratch, await findUnread(root, only));
    const add = () =>
      scratch.with(PATIENT).read('--literal-pathspecs', 'add', '--all', '--sparse', '--', ...(only ?? []));
    // It fails if a file goes away under its hands, as a placeholder does when its command ends.
    if (only?.length !== 0) await add().catch(add);
    await dropPlaceholders(scratch);
    return scratch.read('write-tree');
  });
}

/** Files in which a conflict is still marked, be it from a merge, a squash or a stash. */
export async function unresolved(root: Checkout): Promise<string[]> {
  const changed = (...args: string[]) =>
    root.list('diff', '--name-only', '-z', '--no-renames', ...args, '--');
  const unmerged = await root.list('ls-files', '--unmerged', '-z');
  const suspects = new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  if (await root.commitOf('MERGE_HEAD')) {
    // One that was staged with its markers is no longer unmerged, but still differs from both sides.
    const ours = new Set(await changed('HEAD'));
    for (const path of await changed('MERGE_HEAD')) if (ours.has(path)) suspects.add(path);
  }
  if (suspects.size === 0) return [];
  const marked = await root.find('grep', '--files-with-matches', '-z', '-I', '-E', '^(<{7,}|>{7,}) ');
  return [...new Set(marked?.split('\0'))].filter((path) => suspects.has(path));
}

export async function submodulesIn(root: Checkout): Promise<string[]> {
  const entries = await root.list('ls-files', '--stage', '-z');
  return entries
    .filter((entry) => entry.startsWith(GITLINK))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
}

/** Submodules with changes of their own, which no commit of the tree around them would hold. */
export async function changedSubmodules(root: Checkout, only: string[] = []): Promise<string[]> {
  // Reading the index is far quicker than looking at every file.
  if ((await submodulesIn(root)).length === 0) return [];
  const flags = [
    '--porcelain=v2',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=none',
  ];
  const entries = await root.list('--literal-pathspecs', 'status', ...flags, '--', ...only);
  return entries.flatMap((entry) => /^1 .. S.(?:M.|.U)(?: \S+){5} (.*)$/s.exec(entry)?.[1] ?? []);
}

/**
 * Commits exactly `tree`, whatever has been written since, with the person's hooks and signing. If that fails,
 * the index is as it was. With `only`, what is staged in other files stays.
 */
export async function commit(
  journal: Journal,
  root: Checkout,
  tree: string,
  message: string,
  only: string[] = [],
): Promise<string> {
  const [head, staged] = await Promise.all([
    root.commitOf('HEAD'),
    withScratchIndex(root, (scratch) => scratch.find('write-tree')),
  ]);
  // The index's own tree lacks only these.
  const intended = staged ? await root.list('diff-index', '--cached', '--name-only', '-z', staged, '--') : [];
  await journal.record(root, { kind: 'commit', head, tree, staged, intended }, async (recorded) => {
    // The index goes first. Were it ever behind the head, the person's next commit would take the work out again.
    await stage(recorded, tree, only.length > 0 ? only : ['.']);
    await withScratchIndex(recorded, async (scratch) => {
      // Unlike a plain `read-tree`, this keeps what the index knows of files that a sparse checkout leaves out.
      await scratch.read('read-tree', '--reset', '-i', tree);
      await scratch
        .with({ ...PATIENT, input: message, skipsHooks: false })
        .read('commit', '--quiet', '--file=-');
    });
  });
  return root.read('rev-parse', 'HEAD');
}

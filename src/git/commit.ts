import { Problem } from '../model/problem.ts';
import { type Checkout, PATIENT } from './git.ts';
import { withScratchIndex } from './scratch-index.ts';

/** The work as a commit would hold it: all of it, or the head with only these files changed. */
export function treeOf(root: Checkout, only?: string[]): Promise<string> {
  return withScratchIndex(root, async (scratch) => {
    if (only) await scratch.read('read-tree', (await root.commitOf('HEAD')) ?? '--empty');
    if (only?.length !== 0)
      await scratch.with(PATIENT).read('--literal-pathspecs', 'add', '--all', '--', ...(only ?? []));
    return scratch.read('write-tree');
  });
}

/** Files of a merge under way in which a conflict is still marked. */
export async function unresolved(root: Checkout): Promise<string[]> {
  if (!(await root.commitOf('MERGE_HEAD'))) return [];
  const merged = await root.list('diff', '--name-only', '-z', '--no-renames', 'HEAD...MERGE_HEAD', '--');
  const marked = await root.find('grep', '--files-with-matches', '-z', '-I', '-E', '^(<{7}|>{7}) ');
  return [...new Set(marked?.split('\0'))].filter((path) => merged.includes(path));
}

/** Commits as the person would, with their hooks and signing. If that fails, the index is as it was. */
export async function commit(root: Checkout, message: string, only?: string[]): Promise<string> {
  const marked = await unresolved(root);
  if (marked.length > 0)
    throw new Problem('conflict', `A conflict is still marked in ${marked.join(', ')}. Resolve it first.`);
  const paths = ['--', ...(only ?? [])];
  await withScratchIndex(root, async (scratch) => {
    if (only) await scratch.read('read-tree', (await root.commitOf('HEAD')) ?? '--empty');
    await scratch.with(PATIENT).read('--literal-pathspecs', 'add', '--all', ...paths);
    await scratch.with({ ...PATIENT, input: message }).read('commit', '--quiet', '--file=-');
  });
  await root.read('--literal-pathspecs', 'reset', '--quiet', 'HEAD', ...paths);
  return root.read('rev-parse', 'HEAD');
}

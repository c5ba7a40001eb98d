/** All that differs between a commit and a working tree, untracked files included. */
import { LIMITS } from '../model/limits.ts';
import type { DiffFile } from '../model/work.ts';
import type { Checkout } from './git.ts';
import { type Base, withBase } from './merged-in.ts';
import { dropPlaceholders, withScratchIndex } from './scratch-index.ts';
import { findUnread, leaveUnread, type Unread } from './unread.ts';

const DIFF = [
  ...['-c', `core.bigFileThreshold=${LIMITS.diffFileBytes}`, '-c', 'diff.suppressBlankEmpty=false'],
  ...['--literal-pathspecs', 'diff', '--no-color', '--no-ext-diff', '--no-textconv', '--no-relative'],
  ...['--find-renames', '--ignore-submodules=dirty', '--submodule=short'],
];
const CHANGES: Record<string, DiffFile['change']> = { A: 'add', D: 'delete' };
const UNREAD_NOTES: Record<Unread['cause'], string> = {
  huge: 'binary, or very large',
  unreadable: 'cannot be read: check its permissions',
  repository: 'a git repository of its own',
};

export interface Comparison extends Base {
  /** Only these files. */
  only?: string[];
}

/** Without `withLines`, each file has its counts and an empty `diff`. */
export async function diffOf(
  root: Checkout,
  { only, ...since }: Comparison,
  withLines: boolean,
): Promise<DiffFile[]> {
  if (only?.length === 0) return [];
  const unread = await findUnread(root);
  const files = await withBase(root, since, (look, base) =>
    withScratchIndex(look, async (scratch) => {
      await leaveUnread(scratch, unread);
      // It fails on what it cannot add, and adds the rest.
      await scratch.run('add', '--all', '--sparse', '--intent-to-add', '--ignore-errors');
      await dropPlaceholders(scratch);
      return diffOfRange(scratch, [base, '--', ...(only ?? [])], withLines);
    }),
  );
  const notes = new Map(unread.map(({ path, cause }) => [path, UNREAD_NOTES[cause]]));
  return files.map((file) => ({ ...file, note: notes.get(file.path) ?? file.note }));
}

/** `range` is what `git diff` takes: one or two trees, and perhaps paths. */
export async function diffOfRange(
  checkout: Checkout,
  range: string[],
  withLines: boolean,
): Promise<DiffFile[]> {
  const entries = parseEntries(await checkout.list(...DIFF, '--raw', '--numstat', '-z', ...range));
  if (!withLines) return entries.map(({ file }) => file);
  const patch = await checkout.with({ maxBuffer: LIMITS.diffBytes }).run(...DIFF, '--patch', ...range);
  const patches = patch.stdout.split(/(?:^|\n)diff --git /).slice(1, patch.failed ? -1 : undefined);
  return entries.map(({ file, patchCount }) => {
    const own = patches.splice(0, patchCount);
    if (own.length < patchCount) return { ...file, note: 'not shown, as the diff is too large' };
    return { ...file, diff: own.map(hunksOf).join('') };
  });
}

function hunksOf(patch: string): string {
  const start = patch.indexOf('\n@@ ');
  return start < 0 ? '' : `${patch.slice(start + 1)}\n`;
}

/** First come all raw entries, then the counts of the same files in the same order. */
function parseEntries(fields: string[]): { file: DiffFile; patchCount: number }[] {
  let position = 0;
  const next = () => fields[position++] ?? '';
  const raws = [];
  while (fields[position]?.startsWith(':')) {
    const [oldMode = '', newMode = '', , , [status = ''] = ''] = next().slice(1).split(' ');
    raws.push({ oldMode, newMode, status, path: next(), movedTo: status === 'R' ? next() : null });
  }
  return raws.map(({ oldMode, newMode, status, path, movedTo }) => {
    const [added = '', removed = ''] = next().split('\t');
    if (movedTo !== null) position += 2;
    const change = CHANGES[status] ?? 'update';
    const notes = [
      added === '-' && 'binary, or very large',
      change === 'update' && oldMode !== newMode && `mode ${oldMode} → ${newMode}`,
    ];
    const counts = { added: Number(added) || 0, removed: Number(removed) || 0 };
    const file = {
      path,
      movedTo,
      change,
      diff: '',
      ...counts,
      note: notes.filter(Boolean).join(', ') || null,
    };
    // A file that became a link, or the reverse, is printed as deleted and added.
    return { file, patchCount: status === 'T' ? 2 : 1 };
  });
}

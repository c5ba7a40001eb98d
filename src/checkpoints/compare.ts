/** What differs between two checkpoints of one store. */
import { diffOfRange } from '../git/diff.ts';
import type { DiffFile } from '../model/work.ts';
import { inSlices } from '../system/in-slices.ts';
import { entryOf, type Manifest, omissionOf } from './manifest.ts';
import {
  type Change,
  type Checkpoint,
  type Entry,
  isSameContent,
  isSameEntry,
  type Omission,
} from './model.ts';
import { type Name, splitFields, toPath } from './names.ts';
import { gitModeOf, type Store } from './store.ts';

/** A checkpoint with its manifest read. */
export type Opened = Omit<Checkpoint, 'manifest'> & { manifest: Manifest };

export interface Comparison {
  changes: Change[];
  /** Files that one has and the other does not cover, so that nothing is known of a change. */
  unknown: (Change & { reason: Omission })[];
}

export async function compare(store: Store, before: Opened, after: Opened): Promise<Comparison> {
  const comparison: Comparison = { changes: [], unknown: [] };
  if (before.digest === after.digest) return comparison;
  const differing = await differingInTrees(store, before, after);
  for await (const change of inSlices([
    ...differing,
    ...(await differingInMode(store, before, after, differing)),
  ])) {
    const lacking = !change.before ? before : !change.after ? after : null;
    const reason =
      lacking && !lacking.absent?.includes(change.name) && omissionOf(lacking.manifest, change.name);
    if (reason) comparison.unknown.push({ ...change, reason });
    else comparison.changes.push(change);
  }
  return comparison;
}

async function differingInTrees(store: Store, before: Opened, after: Opened): Promise<Change[]> {
  const fields = splitFields(await store.git(['diff-tree', '-r', '-z', before.tree, after.tree]));
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [oldMode = '', newMode = '', oldBlob = '', newBlob = ''] = (fields[2 * index] ?? '')
      .slice(1)
      .split(' ');
    const name = fields[2 * index + 1] ?? '';
    const side = ({ manifest }: Opened, gitMode: string, blob: string) =>
      gitMode === '000000' ? null : entryOf(manifest, name, { gitMode, blob });
    return { name, before: side(before, oldMode, oldBlob), after: side(after, newMode, newBlob) };
  });
}

/** In the bits that git does not keep. */
async function differingInMode(
  store: Store,
  before: Opened,
  after: Opened,
  known: Change[],
): Promise<Change[]> {
  const [one, other] = [before.manifest, after.manifest];
  const names = new Set(known.map(({ name }) => name));
  const differs = (name: Name) => !names.has(name) && one.modes.get(name) !== other.modes.get(name);
  if (one.usualMode === other.usualMode && ![...one.modes.keys(), ...other.modes.keys()].some(differs))
    return [];
  const changes = [];
  for await (const [name, file] of inSlices([...(await store.listTree(after.tree))])) {
    const change = { name, before: entryOf(one, name, file), after: entryOf(other, name, file) };
    if (!names.has(name) && !isSameEntry(change.before, change.after)) changes.push(change);
  }
  return changes;
}

/** Paths are relative to the directory. */
export async function diffBetween(
  store: Store,
  before: Opened,
  after: Opened,
  withLines: boolean,
): Promise<DiffFile[]> {
  const { changes, unknown } = await compare(store, before, after);
  if (changes.length === 0) return [];
  const without = (tree: string, side: 'before' | 'after') =>
    store.editTree(
      tree,
      unknown.filter((change) => change[side]).map(({ name }) => [name, null]),
    );
  const range = [await without(before.tree, 'before'), await without(after.tree, 'after'), '--'];
  const files = await diffOfRange(store.checkout, range, withLines);
  const octal = ({ mode }: Entry) => (0o100000 | mode).toString(8);
  const unseenByGit = changes.flatMap(({ name, before: from, after: to }): DiffFile[] => {
    if (!from || !to || !isSameContent(from, to) || gitModeOf(from) !== gitModeOf(to)) return [];
    const note = `mode ${octal(from)} → ${octal(to)}`;
    return [{ path: toPath(name), change: 'update', movedTo: null, diff: '', added: 0, removed: 0, note }];
  });
  return [...files, ...unseenByGit];
}

export type Counts = Map<Name, { added: number; removed: number }>;

/** A moved file counts as one deleted and one added. */
export async function countLines(store: Store, before: string, after: string): Promise<Counts> {
  const lines = splitFields(await store.git(['diff-tree', '-r', '-z', '--numstat', before, after]));
  return new Map(
    lines.map((line) => {
      const [added, removed, ...name] = line.split('\t');
      return [name.join('\t'), { added: Number(added) || 0, removed: Number(removed) || 0 }];
    }),
  );
}

export function describeChange({ name, before, after }: Change, counts: Counts) {
  const change = !before ? 'add' : !after ? 'delete' : 'update';
  return { path: toPath(name), change, added: 0, removed: 0, ...counts.get(name) } as const;
}

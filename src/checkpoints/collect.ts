/** Frees the room of what no checkpoint needs. */
import { readFile, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Queues } from '../system/queues.ts';
import { hashOf, listFolder, randomName, remove, writeWhole } from './disk.ts';
import { KeptIndex } from './kept-index.ts';
import type { Checkpoint } from './model.ts';
import type { Store } from './store.ts';

interface Needed {
  trees: string[];
  manifests: string[];
  /** The folders of the kept indexes. */
  indexes: string[];
}

/**
 * Packs what is needed while checkpoints go on being taken. It has the store alone only to pack what came meanwhile,
 * and to delete the rest. After a kill at any point, every needed object is in an old place or a new one.
 */
export async function collect(
  store: Store,
  queues: Queues,
  listKept: () => Promise<Checkpoint[]>,
): Promise<void> {
  const inStore = (name: string) => join(store.path, name);
  const early = await neededBy(store, await listKept());
  const last = await readFile(inStore('collected'), 'utf8').catch(() => null);
  if (last === (await summarize(store, early))) return;
  const packs = await pack(store, early.trees, []);
  const trash = inStore(`../.${randomName()}`);
  await queues.run(store.path, async () => {
    const needed = await neededBy(store, await listKept());
    if (needed.trees.length === 0) return rename(store.path, trash);
    const late = needed.trees.filter((tree) => !early.trees.includes(tree));
    packs.push(...(await pack(store, late, early.trees)));
    // First, or an index could go on vouching for objects that are gone.
    await keepOnly(inStore('directories'), needed.indexes);
    await keepOnly(inStore('manifests'), needed.manifests);
    await keepOnly(
      inStore('objects/pack'),
      packs.flatMap((name) => [`pack-${name}.pack`, `pack-${name}.idx`]),
    );
    await keepOnly(inStore('objects'), ['pack']);
    await remove(inStore('scratch'));
    await writeWhole(
      inStore('collected'),
      await summarize(store, { ...needed, trees: [...early.trees, ...late] }),
    );
  });
  await remove(trash);
}

/** A directory's index stays for as long as any of its checkpoints, or the next one would read every file again. */
async function neededBy(store: Store, kept: Checkpoint[]): Promise<Needed> {
  const holders: Pick<Checkpoint, 'tree' | 'manifest'>[] = [...kept];
  const indexes = [];
  for (const directory of new Set(kept.map(({ directory }) => directory))) {
    const index = new KeptIndex(store, directory);
    const state = await index.open();
    if (!state) continue;
    holders.push(state);
    indexes.push(basename(index.folder));
  }
  const all = (key: 'tree' | 'manifest') => [...new Set(holders.map((holder) => holder[key]))];
  return { trees: all('tree'), manifests: all('manifest'), indexes };
}

/** The same for as long as there is nothing more to free. */
async function summarize(store: Store, { trees, manifests, indexes }: Needed): Promise<string> {
  const present = await Promise.all(
    ['objects', 'objects/pack'].map((name) => listFolder(join(store.path, name))),
  );
  return hashOf([...trees, ...manifests, ...indexes, ...present.flat()].sort().join());
}

/** Returns the names of the new packs. */
async function pack(store: Store, trees: string[], packed: string[]): Promise<string[]> {
  if (trees.length === 0) return [];
  const input = `${[...trees, ...packed.map((tree) => `^${tree}`)].join('\n')}\n`;
  const args = [
    'pack-objects',
    '--revs',
    '--no-sparse',
    '--quiet',
    '--delta-base-offset',
    'objects/pack/pack',
  ];
  return (await store.git(args, { input })).toString().split('\n').filter(Boolean);
}

async function keepOnly(folder: string, names: string[]): Promise<void> {
  const kept = new Set(names);
  for (const name of await listFolder(folder)) if (!kept.has(name)) await remove(join(folder, name));
}

/** Frees the room of what no checkpoint needs. */
import { rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { listFolder, randomName, remove, statsAt } from './disk.ts';
import type { Gates } from './gate.ts';
import { KeptIndex } from './kept-index.ts';
import type { Checkpoint } from './model.ts';
import type { Store } from './store.ts';

/**
 * Packs what is needed while checkpoints go on being taken. It has the store alone only to pack what came meanwhile,
 * and to delete the rest. After a kill at any point, every needed object is in an old place or a new one.
 */
export async function collect(
  store: Store,
  gates: Gates,
  listKept: () => Promise<Checkpoint[]>,
): Promise<void> {
  const early = treesOf(await listKept());
  const packs = await pack(store, early, []);
  const trash = join(store.path, '..', `.${randomName()}`);
  await gates.alone(store.path, async () => {
    const kept = await listKept();
    if (kept.length === 0) return rename(store.path, trash);
    const late = treesOf(kept).filter((tree) => !early.includes(tree));
    packs.push(...(await pack(store, late, early)));
    // First, or an index could go on vouching for objects that are gone.
    await keepOnly(join(store.path, 'directories'), await usableIndexes(store, kept));
    await keepOnly(
      join(store.path, 'manifests'),
      kept.map(({ manifest }) => manifest),
    );
    await keepOnly(
      join(store.path, 'objects/pack'),
      packs.flatMap((name) => [`pack-${name}.pack`, `pack-${name}.idx`]),
    );
    await keepOnly(join(store.path, 'objects'), ['pack']);
    await remove(join(store.path, 'scratch'));
  });
  if (statsAt(trash)) await remove(trash);
}

function treesOf(checkpoints: Checkpoint[]): string[] {
  return [...new Set(checkpoints.map(({ tree }) => tree))];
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

async function usableIndexes(store: Store, kept: Checkpoint[]): Promise<string[]> {
  const names = [];
  for (const directory of new Set(kept.map(({ directory }) => directory))) {
    const index = new KeptIndex(store, directory);
    const state = await index.open();
    const isHeld = kept.some(({ tree, manifest }) => tree === state?.tree && manifest === state.manifest);
    if (isHeld) names.push(basename(index.folder));
  }
  return names;
}

async function keepOnly(folder: string, names: string[]): Promise<void> {
  const kept = new Set(names);
  for (const name of await listFolder(folder)) if (!kept.has(name)) await remove(join(folder, name));
}

/**
 * The git index that a store keeps for a directory, so that only what has changed is read again.
 * Each update goes to an index of a new name, which counts once the state names it. So a kill leaves no lock in the way,
 * and never an index that disagrees with its manifest.
 */
import { copyFile, link, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { statsOf } from '../system/files.ts';
import { parseJson } from '../system/json.ts';
import { hashOf, listFolder, makePrivateFolder, randomName, remove, writeWhole } from './disk.ts';
import { joinFields, type Name, splitFields } from './names.ts';
import type { Store } from './store.ts';

/** More files than this go into a pack, which is far quicker and smaller than a file for each. */
const PACKED_FROM = 200;
/** Git's time for one pack grows with the square of this. */
const FILES_A_PACK = 10_000;
const STATE = 'state.json';
const ADD = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];

const IndexState = z.object({
  index: z.string(),
  tree: z.string(),
  manifest: z.string(),
  stamps: z.object({ rules: z.string(), tracked: z.string() }),
  trackedThoughIgnored: z.array(z.string()),
  /** Ignored files that a restore wrote. They are covered too, or it could not be undone. */
  restored: z.array(z.string()),
  unsettled: z.array(z.tuple([z.string(), z.string()])),
  /** When the directory was looked at. */
  at: z.number(),
});
export type IndexState = z.infer<typeof IndexState>;

export class KeptIndex {
  readonly folder: string;
  private name = randomName();

  constructor(
    private readonly store: Store,
    private readonly directory: string,
  ) {
    this.folder = join(store.path, 'directories', hashOf(directory));
  }

  /** Null if it starts empty. */
  async open(): Promise<IndexState | null> {
    const text = await readFile(join(this.folder, STATE), 'utf8').catch(() => null);
    const state = IndexState.safeParse(parseJson(text)).data;
    if (!state || !statsOf(join(this.folder, state.index))) return null;
    this.name = state.index;
    return state;
  }

  async names(): Promise<Name[]> {
    return splitFields(await this.git(['ls-files', '-z']));
  }

  /** Its files that are gone, or whose times, size or inode differ. */
  async touched(): Promise<Name[]> {
    return splitFields(await this.git(['diff-files', '--name-only', '-z']));
  }

  /** All that is not in it, ignored or not. A folder stands for all that is in it. */
  async others(): Promise<Name[]> {
    const names = splitFields(await this.git(['ls-files', '--others', '--directory', '-z']));
    return names.map((name) => name.replace(/\/$/, ''));
  }

  /** Returns the new tree. */
  async update(removed: Name[], added: Name[]): Promise<string> {
    const old = join(this.folder, this.name);
    this.name = randomName();
    const own = join(this.folder, this.name);
    await makePrivateFolder(this.folder);
    // Git never writes an index in place.
    if (statsOf(old)) await link(old, own).catch(() => copyFile(old, own));
    if (removed.length > 0) await this.git(['update-index', '--force-remove', '-z', '--stdin'], removed);
    const mayBeKnown =
      !statsOf(old) &&
      added.length > PACKED_FROM &&
      (await listFolder(join(this.store.path, 'objects/pack'))).length > 0;
    const fresh = mayBeKnown ? await this.addKnown(added) : added;
    const packing = fresh.length > PACKED_FROM ? ['-c', 'core.bigFileThreshold=1'] : [];
    for (let start = 0; start < fresh.length; start += FILES_A_PACK) {
      await this.git([...packing, ...ADD], fresh.slice(start, start + FILES_A_PACK));
    }
    return (await this.git(['write-tree'])).toString().trim();
  }

  async coverRestored(names: Name[]): Promise<void> {
    const state = names.length > 0 && (await this.open());
    if (!state) return;
    const restored = [...new Set([...state.restored, ...names])];
    await this.save({ ...state, restored, stamps: { ...state.stamps, rules: '' } });
  }

  async save(state: Omit<IndexState, 'index'>): Promise<void> {
    await writeWhole(join(this.folder, STATE), JSON.stringify({ ...state, index: this.name }));
    const stale = (await listFolder(this.folder)).filter((name) => name !== STATE && name !== this.name);
    await Promise.all(stale.map((name) => remove(join(this.folder, name))));
  }

  /**
   * Adds the files whose content the store has, as nearly all of a new worktree's, and returns the others.
   * In packing, git would compress each one before it finds that out.
   */
  private async addKnown(names: Name[]): Promise<Name[]> {
    await this.git(ADD.toSpliced(1, 0, '--info-only'), names);
    const entries = splitFields(await this.git(['ls-files', '--stage', '-z']));
    const input = entries.map((entry) => `${entry.split(' ')[1]}\n`).join('');
    const found = await this.store.git(['cat-file', '--batch-check=%(objectname)', '--buffer'], { input });
    const answers = found.toString().split('\n');
    const fresh = entries
      .filter((_, index) => answers[index]?.endsWith('missing'))
      .map((entry) => entry.slice(entry.indexOf('\t') + 1));
    if (fresh.length > 0) await this.git(['update-index', '--force-remove', '-z', '--stdin'], fresh);
    return fresh;
  }

  private git(args: string[], names: Name[] = []): Promise<Buffer> {
    const env = { GIT_WORK_TREE: this.directory, GIT_INDEX_FILE: join(this.folder, this.name) };
    return this.store.git(args, { cwd: this.directory, env, input: joinFields(names) });
  }
}

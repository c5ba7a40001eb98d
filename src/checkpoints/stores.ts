import { join } from 'node:path';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { Queues } from '../system/queues.ts';
import { collect } from './collect.ts';
import type { Opened } from './compare.ts';
import { listFolder, remove, roomOf } from './disk.ts';
import { loadManifest } from './manifest.ts';
import type { Checkpoint } from './model.ts';
import type { Records } from './records.ts';
import { Store } from './store.ts';

/** The store of each repository, and whose turn it is in one: any number may read it, but none while it is emptied. */
export class Stores {
  private readonly queues = new Queues();

  constructor(
    private readonly folder: string,
    private readonly environment: Environment,
    private readonly records: Records,
  ) {}

  named(name: string): Store {
    return new Store(join(this.folder, 'stores', name), this.environment);
  }

  inDirectory<T>(directory: string, store: Store, work: () => Promise<T>): Promise<T> {
    return this.queues.run(`in ${directory}`, () => this.queues.share(store.path, work));
  }

  async using<T>(
    ids: string[],
    work: (store: Store, open: (id: string) => Promise<Opened>) => Promise<T>,
  ): Promise<T> {
    const [name = '', other] = new Set(
      (await Promise.all(ids.map((id) => this.records.get(id)))).map(({ store }) => store),
    );
    if (other) throw new Problem('conflict', 'Those checkpoints are of different repositories.');
    const store = this.named(name);
    const open = async (id: string) => {
      const checkpoint = await this.records.get(id);
      return { ...checkpoint, manifest: await loadManifest(store, checkpoint.manifest) };
    };
    return this.queues.share(store.path, () => work(store, open));
  }

  collect(): Promise<number> {
    return this.queues.run('collecting', async () => {
      const before = await this.size();
      const known = new Map<string, Checkpoint | null>();
      const failures: unknown[] = [];
      for (const name of await listFolder(join(this.folder, 'stores'))) {
        const store = this.named(name);
        const listKept = async () => (await this.records.all(known)).filter((each) => each.store === name);
        const freeing = name.startsWith('.') ? remove(store.path) : collect(store, this.queues, listKept);
        // One damaged store must not keep the others full.
        await freeing.catch((error) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
      return Math.max(0, before - (await this.size()));
    });
  }

  size(): Promise<number> {
    return roomOf(this.folder);
  }
}

/** A bare repository of Reeve's, for all checkpoints of one repository. It borrows nothing, and reads no config but its own. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Checkout } from '../git/git.ts';
import { Problem } from '../model/problem.ts';
import { type Environment, pick } from '../system/environment.ts';
import { statsOf } from '../system/files.ts';
import { inSlices } from '../system/in-slices.ts';
import { makePrivateFolder, randomName, remove, writeWhole } from './disk.ts';
import type { Entry } from './model.ts';
import { joinFields, type Name, splitFields } from './names.ts';
import { type GitCall, runGit } from './run-git.ts';

const CONFIG = `[core]
repositoryformatversion = 0
bare = true
sharedRepository = 0600
protectNTFS = false
protectHFS = false
compression = 1
fsync = objects
fsyncMethod = batch
[index]
version = 4
skipHash = true
[pack]
threads = 1
`;
/** This file outranks every `.gitattributes`. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding\n';

/** What a tree says of a file. */
export interface TreeEntry {
  blob: string;
  gitMode: string;
}

export class Store {
  readonly environment: Environment;

  constructor(
    readonly path: string,
    environment: Environment,
  ) {
    this.environment = {
      ...pick(environment, ['PATH', 'DEVELOPER_DIR']),
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      // Otherwise glibc gives zlib's memory back after each file, which is half the time of a first checkpoint.
      MALLOC_TOP_PAD_: String(4 * 2 ** 20),
    };
  }

  get checkout(): Checkout {
    return new Checkout(this.path, this.environment);
  }

  async create(): Promise<void> {
    if (statsOf(join(this.path, 'HEAD'))?.size) return;
    for (const folder of ['objects/pack', 'refs']) await makePrivateFolder(join(this.path, folder));
    await writeWhole(join(this.path, 'config'), CONFIG);
    await writeWhole(join(this.path, 'info/attributes'), ATTRIBUTES);
    await writeWhole(join(this.path, 'HEAD'), 'ref: refs/heads/none\n');
  }

  async git(args: string[], call: Partial<GitCall> = {}): Promise<Buffer> {
    const env = { ...this.environment, GIT_DIR: this.path, ...call.env };
    return (await runGit(args, { cwd: this.path, ...call, env })).output;
  }

  /** Lends an empty folder. */
  async withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
    const folder = join(this.path, 'scratch', randomName());
    await makePrivateFolder(folder);
    return use(folder).finally(() => remove(folder));
  }

  async listTree(tree: string): Promise<Map<Name, TreeEntry>> {
    const entries = new Map<Name, TreeEntry>();
    for await (const line of inSlices(splitFields(await this.git(['ls-tree', '-r', '-z', tree])))) {
      const tab = line.indexOf('\t');
      const [gitMode = '', , blob = ''] = line.slice(0, tab).split(' ');
      entries.set(line.slice(tab + 1), { gitMode, blob });
    }
    return entries;
  }

  /** The tree with these files put in, or taken out. */
  editTree(tree: string, edits: [Name, Entry | null][]): Promise<string> {
    if (edits.length === 0) return Promise.resolve(tree);
    const lines = edits.map(
      ([name, entry]) => `${entry ? `${gitModeOf(entry)} ${entry.blob}` : `0 ${'0'.repeat(40)}`}\t${name}`,
    );
    return this.withScratch(async (folder) => {
      const env = { GIT_INDEX_FILE: join(folder, 'index') };
      await this.git(['read-tree', tree], { env });
      await this.git(['update-index', '-z', '--index-info'], { env, input: joinFields(lines) });
      return (await this.git(['write-tree'], { env })).toString().trim();
    });
  }

  async readBlobs(blobs: string[]): Promise<Buffer[]> {
    if (blobs.length === 0) return [];
    const output = await this.git(['cat-file', '--batch'], { input: `${blobs.join('\n')}\n` });
    let position = 0;
    return blobs.map(() => {
      const start = output.indexOf('\n', position) + 1;
      const size = Number(output.toString('latin1', position, start).split(' ')[2]);
      if (Number.isNaN(size)) throw new Problem('failed', `The checkpoints in ${this.path} are damaged.`);
      position = start + size + 1;
      return output.subarray(start, start + size);
    });
  }

  async writeBlob(content: Buffer): Promise<string> {
    return (await this.git(['hash-object', '-w', '--stdin'], { input: content })).toString().trim();
  }
}

export function gitModeOf({ isLink, mode }: Pick<Entry, 'isLink' | 'mode'>): string {
  return isLink ? '120000' : mode & 0o100 ? '100755' : '100644';
}

export function blobIdOf(content: Buffer): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}

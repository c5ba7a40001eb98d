/** A file for each checkpoint, in a folder for each session. They are the stores' refs: what none of them names can go. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Problem } from '../model/problem.ts';
import { codeOf } from '../system/error-code.ts';
import { parseJson } from '../system/json.ts';
import { listFolder, randomName, remove, writeWhole } from './disk.ts';
import { Checkpoint } from './model.ts';

const ID = /^[\w%-]+\/[0-9a-f]+(\.[0-9a-f]+)?$/;

export class Records {
  constructor(private readonly folder: string) {}

  newId(session: string): string {
    return `${folderOf(session)}/${randomName()}`;
  }

  save(checkpoint: Checkpoint): Promise<void> {
    return writeWhole(join(this.folder, checkpoint.id), JSON.stringify(checkpoint));
  }

  /** Keeps a tree for as long as the checkpoint. */
  pin(checkpoint: Checkpoint, tree: string): Promise<void> {
    return this.save({ ...checkpoint, id: `${checkpoint.id}.${tree}`, tree });
  }

  /** Its own, and those that pin a tree to it. */
  async filesOf({ id }: Checkpoint): Promise<string[]> {
    const ids = (await this.idsOf(sessionOf(id))).filter((each) => each.startsWith(id));
    return ids.map((each) => join(this.folder, each));
  }

  async find(id: string): Promise<Checkpoint | null> {
    if (!ID.test(id)) return null;
    const text = await readFile(join(this.folder, id), 'utf8').catch((error) =>
      codeOf(error) === 'ENOENT' ? null : Promise.reject(error),
    );
    return Checkpoint.safeParse(parseJson(text)).data ?? null;
  }

  async get(id: string): Promise<Checkpoint> {
    const checkpoint = await this.find(id);
    if (!checkpoint) throw new Problem('not-found', 'That checkpoint is no longer kept.');
    return checkpoint;
  }

  async sessions(): Promise<string[]> {
    return (await listFolder(this.folder)).filter((name) => !name.startsWith('.')).map(decodeURIComponent);
  }

  /** With those that only pin a tree. */
  async idsOf(session: string): Promise<string[]> {
    const folder = folderOf(session);
    return (await listFolder(join(this.folder, folder)))
      .map((name) => `${folder}/${name}`)
      .filter((id) => ID.test(id));
  }

  /** What a record keeps never changes, so those in `known` are not read again. It gains the others. */
  async all(known: Map<string, Checkpoint | null>): Promise<Checkpoint[]> {
    const found = [];
    for (const session of await this.sessions()) {
      for (const id of await this.idsOf(session)) {
        const checkpoint = known.get(id) ?? (await this.find(id));
        known.set(id, checkpoint);
        if (checkpoint) found.push(checkpoint);
      }
    }
    return found;
  }

  async drop(session: string, isDropped: (id: string) => boolean): Promise<void> {
    for (const id of await this.idsOf(session)) {
      if (isDropped(id.replace(/\..*/, ''))) await remove(join(this.folder, id));
    }
  }

  dropSession(session: string): Promise<void> {
    return remove(join(this.folder, folderOf(session)));
  }
}

export function sessionOf(id: string): string {
  return decodeURIComponent(id.replace(/\/.*/, ''));
}

function folderOf(session: string): string {
  if (!session) throw new Problem('usage', 'A checkpoint needs a session.');
  return encodeURIComponent(session).replace(/[^\w%-]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
}

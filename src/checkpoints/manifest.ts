/** What a git tree cannot say about a directory: exact modes, folders, and what was left out. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { z } from 'zod';
import { statsOf } from '../system/files.ts';
import { hashOf, writeWhole } from './disk.ts';
import { type Entry, Omission } from './model.ts';
import { foldersAbove, type Name } from './names.ts';
import type { Store, TreeEntry } from './store.ts';

export interface Manifest {
  /** Most files have this mode, or if they are programs, this with `x` for each `r`. */
  usualMode: number;
  /** Of the other files. */
  modes: Map<Name, number>;
  /** With their modes. */
  folders: Map<Name, number>;
  /** A folder stands for all that is in it. */
  omitted: Map<Name, Omission>;
}

const Modes = z.array(z.tuple([z.string(), z.number()])).transform((pairs) => new Map(pairs));
const Stored = z.object({
  usualMode: z.number(),
  modes: Modes,
  folders: Modes,
  omitted: z.array(z.tuple([z.string(), Omission])).transform((pairs) => new Map(pairs)),
});

export function sorted<T>(map: Map<Name, T>): [Name, T][] {
  return [...map].sort(([one], [other]) => (one < other ? -1 : 1));
}

export function manifestPath(store: Store, name: string): string {
  return join(store.path, 'manifests', name);
}

/** Returns its name. Checkpoints share it until something in it changes. */
export async function saveManifest(store: Store, manifest: Manifest): Promise<string> {
  const text = JSON.stringify(manifest, (_, value) => (value instanceof Map ? sorted(value) : value));
  const name = hashOf(text);
  const path = manifestPath(store, name);
  if (!statsOf(path)?.size) await writeWhole(path, await promisify(gzip)(text));
  return name;
}

export async function loadManifest(store: Store, name: string): Promise<Manifest> {
  const text = await promisify(gunzip)(await readFile(manifestPath(store, name)));
  return Stored.parse(JSON.parse(text.toString()));
}

export function usualModeFor(usualMode: number, isProgram: boolean): number {
  return isProgram ? usualMode | ((usualMode & 0o444) >> 2) | 0o100 : usualMode;
}

export function entryOf(
  { modes, usualMode }: Manifest,
  name: Name,
  file: TreeEntry | undefined,
): Entry | null {
  if (!file) return null;
  const isLink = file.gitMode === '120000';
  const mode = isLink ? 0 : (modes.get(name) ?? usualModeFor(usualMode, file.gitMode === '100755'));
  return { blob: file.blob, isLink, mode };
}

/** Why the checkpoint cannot say whether there was such a file. */
export function omissionOf({ omitted }: Manifest, name: Name): Omission | undefined {
  return [...foldersAbove(name), name].map((each) => omitted.get(each)).find(Boolean);
}

/** Puts a directory's files into its store. */

import { statsOf } from '../system/files.ts';
import { inSlices } from '../system/in-slices.ts';
import { hashOf, remove, stampOf } from './disk.ts';
import { type IndexState, KeptIndex } from './kept-index.ts';
import { loadManifest, type Manifest, saveManifest, sorted, usualModeFor } from './manifest.ts';
import { lastPartOf, type Name, onDisk, parentOf, toPath } from './names.ts';
import { refusePipes } from './pipes.ts';
import { Stalled } from './run-git.ts';
import type { Store } from './store.ts';
import { namesIn, type Scope, SETTLING_MS, type Survey, survey, TooLarge, whyOmitted } from './survey.ts';

/** Git gives up on a file that vanishes or shrinks while it is read. */
const ATTEMPTS = 4;

interface Captured {
  tree: string;
  manifest: string;
  digest: string;
}

/** What has to change in the index. `found` has the files to read, and all folders and omissions. */
interface Update {
  found: Survey;
  removed: Name[];
  tracked: Name[];
}

interface Last {
  state: IndexState;
  manifest: Manifest;
}

export async function capture(store: Store, scope: Scope): Promise<Captured> {
  await store.create();
  refusePipes(scope.directory, ['.']);
  await scope.rules.settle();
  for (let attempt = 1; ; attempt += 1) {
    const index = new KeptIndex(store, scope.directory);
    // The index itself may be what is wrong.
    if (attempt === ATTEMPTS) await remove(index.folder);
    try {
      return await captureOnce(store, scope, index);
    } catch (error) {
      if (error instanceof TooLarge || error instanceof Stalled || attempt === ATTEMPTS) throw error;
    }
  }
}

/** For a directory that is gone, as one that a turn has deleted. */
export async function captureNothing(store: Store): Promise<Captured> {
  await store.create();
  const tree = (await store.git(['hash-object', '-w', '-t', 'tree', '--stdin'])).toString().trim();
  return describe(store, tree, {
    usualMode: 0o644,
    modes: new Map(),
    folders: new Map(),
    omitted: new Map(),
  });
}

async function describe(store: Store, tree: string, manifest: Manifest): Promise<Captured> {
  const digest = hashOf(JSON.stringify([tree, manifest.usualMode, sorted(manifest.modes)]));
  return { tree, manifest: await saveManifest(store, manifest), digest };
}

async function captureOnce(store: Store, scope: Scope, index: KeptIndex): Promise<Captured> {
  const at = Date.now();
  const { rules, tracked: trackedStamp } = scope.rules.stamps();
  const stamps = {
    rules: [rules, scope.limits.maxFileBytes, ...scope.reserved].join(),
    tracked: trackedStamp,
  };
  const state = await index.open();
  const last = state && { state, manifest: await loadManifest(store, state.manifest) };
  // Git reads these again, and their attributes, to see whether they have changed.
  refusePipes(scope.directory, state?.unsettled.map(([name]) => name) ?? []);
  const { rewritten, unsettled } = await lookAtUnsettled(scope, state);
  const restored = state?.restored ?? [];
  const update =
    (last?.state.stamps.rules === stamps.rules &&
      (await lookAtChanges(scope, index, last, rewritten, trackedStamp))) ||
    (await lookAtAll(scope, index, restored));
  const { found, tracked } = update;
  // Git would not read these again while it has an entry that looks right.
  const removed = [...update.removed, ...rewritten];
  const isSame = state && removed.length === 0 && found.files.size === 0;
  const tree = isSame ? state.tree : await index.update(removed, [...found.files.keys()]);

  const usualMode = last?.manifest.usualMode ?? commonestMode(found);
  const modes = new Map(last?.manifest.modes);
  for (const name of removed) modes.delete(name);
  for (const [name, mode] of found.files) {
    if (mode === null || mode === usualModeFor(usualMode, (mode & 0o100) !== 0)) modes.delete(name);
    else modes.set(name, mode);
  }
  const captured = await describe(store, tree, {
    usualMode,
    modes,
    folders: found.folders,
    omitted: found.omitted,
  });
  await index.save({
    tree,
    manifest: captured.manifest,
    stamps,
    trackedThoughIgnored: tracked,
    restored,
    unsettled: [...new Map([...unsettled, ...found.unsettled])],
    at,
  });
  return captured;
}

/** The files that changed again so soon that git may not notice, and those that still could. */
async function lookAtUnsettled({ directory }: Scope, state: IndexState | null) {
  const rewritten: Name[] = [];
  const unsettled = new Map<Name, string>();
  for await (const [name, stamp] of inSlices(state?.unsettled ?? [])) {
    const stats = statsOf(onDisk(directory, name));
    if (!stats || stampOf(stats) !== stamp) rewritten.push(name);
    else if (Date.now() - stats.ctimeMs < SETTLING_MS) unsettled.set(name, stamp);
  }
  return { rewritten, unsettled };
}

async function lookAtAll(scope: Scope, index: KeptIndex, restored: Name[]): Promise<Update> {
  const [known, tracked, names] = await Promise.all([
    index.names(),
    scope.rules.trackedThoughIgnored(),
    namesIn(scope.directory, ''),
  ]);
  const found = await survey(scope, names, new Set(), [...tracked, ...restored]);
  return { found, removed: known.filter((name) => !found.files.has(name)), tracked };
}

/** Null if what is covered may have changed for files that were not touched. */
async function lookAtChanges(
  scope: Scope,
  index: KeptIndex,
  last: Last,
  rewritten: Name[],
  trackedStamp: string,
): Promise<Update | null> {
  const { stamps, trackedThoughIgnored, restored } = last.state;
  const [touched, others, tracked, folders] = await Promise.all([
    index.touched(),
    index.others(),
    stamps.tracked === trackedStamp ? trackedThoughIgnored : scope.rules.trackedThoughIgnored(),
    remainingFolders(scope, last),
  ]);
  if (!folders || tracked.join('\0') !== trackedThoughIgnored.join('\0')) return null;
  const known = new Set([...touched, ...rewritten]);
  // Any other name would be looked up through a link, or is met again inside a new folder.
  const isInFolder = (name: Name) => !name.includes('/') || folders.has(parentOf(name));
  const found = await survey(scope, [...new Set([...known, ...others])].filter(isInFolder), known, [
    ...tracked,
    ...restored,
  ]);
  if ([...known, ...found.files.keys()].some((name) => lastPartOf(name) === '.gitignore')) return null;
  // A rule for folders may match one that took a file's place.
  if ([...known].some((name) => found.folders.has(name))) return null;
  if (isRespelled([...found.files.keys(), ...found.folders.keys()], folders)) return null;
  found.folders = new Map([...folders, ...found.folders]);
  return { found, removed: touched.filter((name) => !found.files.has(name)), tracked };
}

/** Where the file system ignores case, as on macOS, a renamed file is still found by its old name too. */
function isRespelled(found: Name[], folders: Map<Name, number>): boolean {
  const names = new Set([...found, ...folders.keys()]);
  return new Set([...names].map((name) => toPath(name).normalize().toLowerCase())).size < names.size;
}

/** With their modes. Null if one is no longer covered. */
async function remainingFolders(scope: Scope, { state, manifest }: Last): Promise<Map<Name, number> | null> {
  const folders = new Map<Name, number>();
  // A manifest is sorted, so a folder comes before those in it.
  for await (const name of inSlices([...manifest.folders.keys()])) {
    if (name.includes('/') && !folders.has(parentOf(name))) continue;
    const stats = statsOf(onDisk(scope.directory, name));
    if (!stats?.isDirectory()) continue;
    if (stats.ctimeMs > state.at - SETTLING_MS && whyOmitted(scope, name, stats)) return null;
    folders.set(name, stats.mode & 0o7777);
  }
  return folders;
}

function commonestMode({ files }: Survey): number {
  const counts = new Map<number, number>();
  for (const mode of files.values()) {
    if (mode !== null && (mode & 0o111) === 0) counts.set(mode, (counts.get(mode) ?? 0) + 1);
  }
  return [...counts].sort(([, one], [, other]) => other - one)[0]?.[0] ?? 0o644;
}

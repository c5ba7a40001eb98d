/** Works out what a restore would do. It changes nothing in the directory. */
import { inSlices } from '../system/in-slices.ts';
import { type Comparison, compare, countLines, describeChange, type Opened } from './compare.ts';
import { hashOf, look } from './disk.ts';
import { explainOmission } from './gaps.ts';
import { entryOf, type Manifest, omissionOf, sorted } from './manifest.ts';
import { type Merged, takeBack } from './merge.ts';
import { type Entry, isSameEntry, type RestorePlan } from './model.ts';
import { foldersAbove, type Name, onDisk, toPath } from './names.ts';
import type { Store } from './store.ts';

/** Changes to take back, with the checkpoints from before and after them. */
export type Step = Comparison & { before: Opened; after: Opened };

export async function stepOf(store: Store, before: Opened, after: Opened): Promise<Step> {
  return { ...(await compare(store, before, after)), before, after };
}

type Targets = Map<Name, Merged>;

/** `steps` are newest first. The `tree` holds all content that the plan needs. */
export async function planRestore(
  store: Store,
  present: Opened,
  steps: Step[],
  only?: (path: string) => boolean,
): Promise<{ plan: RestorePlan; tree: string }> {
  const files = await store.listTree(present.tree);
  const now = (name: Name) => entryOf(present.manifest, name, files.get(name));
  const isChosen = ({ name }: { name: Name }) => only?.(toPath(name)) ?? true;
  const targets: Targets = new Map();
  const skipped = new Map<Name, string>();
  for (const { changes, unknown, after } of steps) {
    for await (const { name, reason, before } of inSlices(unknown.filter(isChosen))) {
      // A folder that is no longer covered may have lost the file too, which only the disk can tell.
      if (before && omissionOf(present.manifest, name) && look(onDisk(present.directory, name)) === null)
        targets.set(name, { entry: before, conflict: after.digest === present.digest ? null : 'existence' });
      else skipped.set(name, `a checkpoint left it out (${explainOmission(reason, present.maxFileBytes)})`);
    }
    for await (const change of inSlices(changes.filter(isChosen))) {
      const { name } = change;
      const omission = !files.has(name) && omissionOf(present.manifest, name);
      if (omission) {
        skipped.set(name, explainOmission(omission, present.maxFileBytes));
        continue;
      }
      const sofar = targets.get(name) ?? { entry: now(name), conflict: null };
      const { entry, conflict } = await takeBack(store, change, sofar.entry);
      targets.set(name, { entry, conflict: sofar.conflict ?? conflict });
    }
  }
  await clearTheWay(targets, [...files.keys()]);

  const changed = sorted(targets).filter(([name, { entry }]) => !isSameEntry(entry, now(name)));
  const tree = await store.editTree(
    present.tree,
    changed.map(([name, { entry }]): [Name, Entry | null] => [name, entry]),
  );
  const counts = await countLines(store, present.tree, tree);
  const planned = changed.map(([name, { entry: to, conflict }]) => {
    const from = now(name);
    return { ...describeChange({ name, before: from, after: to }, counts), conflict, name, from, to };
  });
  const names = new Set(planned.map(({ name }) => name));
  const plan = {
    present: present.id,
    digest: hashOf(JSON.stringify(planned)),
    files: planned,
    skipped: sorted(skipped)
      .filter(([name]) => !names.has(name))
      .map(([name, reason]) => ({ path: toPath(name), reason })),
    folders: planFolders(present.manifest, steps, [...names], only === undefined),
  };
  return { plan, tree };
}

/** Someone's file may be where a folder has to come back, or in a folder where a file has to. Both are then in conflict. */
async function clearTheWay(targets: Targets, present: Name[]): Promise<void> {
  const wanted = new Set([...targets].filter(([, { entry }]) => entry).map(([name]) => name));
  const wantedIn = new Map<Name, Name[]>();
  for (const name of wanted) {
    for (const folder of foldersAbove(name)) wantedIn.get(folder)?.push(name) ?? wantedIn.set(folder, [name]);
  }
  for await (const name of inSlices(present)) {
    if (targets.get(name)?.entry === null) continue;
    const blocked = [
      ...(wantedIn.get(name) ?? []),
      ...foldersAbove(name).filter((folder) => wanted.has(folder)),
    ];
    if (blocked.length > 0) targets.set(name, { entry: null, conflict: 'kind' });
    for (const other of blocked)
      targets.set(other, { entry: targets.get(other)?.entry ?? null, conflict: 'kind' });
  }
}

/** Unless it `isWhole`, only the folders around the files count, since the others may be someone else's doing. */
function planFolders(
  present: Manifest,
  steps: Step[],
  names: Name[],
  isWhole: boolean,
): RestorePlan['folders'] {
  const around = new Set(names.flatMap(foldersAbove));
  const modes = new Map<Name, number>();
  const wanted = new Map<Name, boolean>();
  const changedModes = new Map<Name, number>();
  for (const step of steps) {
    const [before, after] = [step.before.manifest, step.after.manifest];
    for (const name of after.folders.keys()) {
      if (!before.folders.has(name) && !omissionOf(before, name)) wanted.set(name, false);
    }
    for (const [name, mode] of before.folders) {
      const isGone = !after.folders.has(name) && !omissionOf(after, name);
      if (isGone) wanted.set(name, true);
      if (isGone || around.has(name)) modes.set(name, mode);
      const modeAfter = after.folders.get(name) ?? mode;
      if (
        isWhole &&
        modeAfter !== mode &&
        modeAfter === (changedModes.get(name) ?? present.folders.get(name))
      )
        changedModes.set(name, mode);
    }
  }
  return {
    remove: sorted(wanted)
      .filter(([name, isWanted]) => !isWanted && present.folders.has(name) && (isWhole || around.has(name)))
      .map(([name]) => name)
      .reverse(),
    make: sorted(new Map([...modes, ...changedModes]))
      .filter(([name]) => changedModes.has(name) || !(present.folders.has(name) || omissionOf(present, name)))
      .map(([name, mode]) => ({ name, mode, isWanted: isWhole && wanted.get(name) === true })),
  };
}

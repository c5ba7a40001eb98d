/** Takes one change back out of a file that may have changed again since. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Change, type Conflict, type Entry, isSameContent, isSameEntry } from './model.ts';
import { runGit } from './run-git.ts';
import type { Store } from './store.ts';

/** `merge-file` exits with the number of conflicts, up to this. */
const MOST_CONFLICTS = 127;

export interface Merged {
  /** Where the two clash, it is as before the change. */
  entry: Entry | null;
  conflict: Conflict | null;
}

export async function takeBack(store: Store, { before, after }: Change, now: Entry | null): Promise<Merged> {
  if (isSameEntry(now, after) || isSameEntry(now, before)) return { entry: before, conflict: null };
  if (!before || !after || !now) return { entry: before, conflict: 'existence' };
  if (before.isLink || after.isLink || now.isLink) return { entry: before, conflict: 'kind' };
  const mode = before.mode === after.mode ? now.mode : before.mode;
  const modesClash = mode !== now.mode && now.mode !== after.mode;
  const { blob, conflict } = await mergeContent(store, now, after, before);
  return { entry: { blob, isLink: false, mode }, conflict: conflict ?? (modesClash ? 'mode' : null) };
}

async function mergeContent(
  store: Store,
  now: Entry,
  after: Entry,
  before: Entry,
): Promise<{ blob: string; conflict: Conflict | null }> {
  if (isSameContent(before, after)) return { blob: now.blob, conflict: null };
  if (isSameContent(now, after) || isSameContent(now, before)) return { blob: before.blob, conflict: null };
  const contents = await store.readBlobs([now.blob, after.blob, before.blob]);
  if (contents.some((content) => content.includes(0))) return { blob: before.blob, conflict: 'binary' };
  return store.withScratch(async (cwd) => {
    await Promise.all(contents.map((content, index) => writeFile(join(cwd, String(index)), content)));
    const call = { cwd, env: { ...store.environment, GIT_DIR: store.path }, maxCode: MOST_CONFLICTS };
    const merge = (...flags: string[]) => runGit(['merge-file', '--stdout', ...flags, '0', '1', '2'], call);
    const clean = await merge();
    const { output } = clean.code === 0 ? clean : await merge('--theirs');
    return { blob: await store.writeBlob(output), conflict: clean.code === 0 ? null : 'lines' };
  });
}

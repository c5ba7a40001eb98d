/** Steps of a plan that are less than all that happened between two checkpoints. */
import { Problem } from '../model/problem.ts';
import { compare, diffBetween, type Opened } from './compare.ts';
import { hasHunk, withoutHunk } from './hunks.ts';
import { entryOf, usualModeFor } from './manifest.ts';
import type { Change } from './model.ts';
import { toName, toPath } from './names.ts';
import type { Step } from './plan.ts';
import type { Store } from './store.ts';

export interface Replacement {
  path: string;
  /** Null deletes it. */
  content: Buffer | null;
  /** By default, it stays what it is. */
  kind?: 'file' | 'program' | 'link';
}

export async function discardStep(
  store: Store,
  before: Opened,
  after: Opened,
  path: string,
  hunk?: string,
): Promise<Step> {
  const files = await diffBetween(store, before, after, hunk !== undefined);
  const file = files.find((each) => each.path === path || each.movedTo === path);
  if (!file || (hunk !== undefined && !hasHunk(file.diff, hunk)))
    throw new Problem('conflict', `That change to ${path} is no longer in the diff. Look at it again.`);
  const all = (await compare(store, before, after)).changes;
  const changes = all.filter(({ name }) => [file.path, file.movedTo].includes(toPath(name)));
  const step = { changes, unknown: [], before, after };
  const from = changes.find((change) => change.before)?.before;
  const last = changes.find((change) => change.after);
  // The hunk of a file that was added, deleted or made a link is all of it.
  if (hunk === undefined || !from || !last?.after || from.isLink || last.after.isLink) return step;
  const [old = Buffer.alloc(0), changed = old] = await store.readBlobs([from.blob, last.after.blob]);
  const blob = await store.writeBlob(withoutHunk(old, changed, hunk));
  return { ...step, changes: [{ ...last, before: { ...last.after, blob } }] };
}

export async function replacementStep(store: Store, present: Opened, files: Replacement[]): Promise<Step> {
  const { manifest } = present;
  const entries = await store.listTree(present.tree);
  const changes: Change[] = [];
  for (const { path, content, kind } of files) {
    if (path.split('/').some((part) => /^(\.{0,2}|\.git)$/i.test(part)))
      throw new Problem('usage', `${path} is not a file inside the session's directory.`);
    const name = toName(path);
    const after = entryOf(manifest, name, entries.get(name));
    const isLink = kind ? kind === 'link' : (after?.isLink ?? false);
    const own = after && !after.isLink ? after.mode : manifest.usualMode;
    const isProgram = kind ? kind === 'program' : (own & 0o100) !== 0;
    const mode = isProgram === ((own & 0o100) !== 0) ? own : usualModeFor(own & ~0o111, isProgram);
    const before = content && { blob: await store.writeBlob(content), isLink, mode: isLink ? 0 : mode };
    changes.push({ name, before, after });
  }
  return { changes, unknown: [], before: present, after: present };
}

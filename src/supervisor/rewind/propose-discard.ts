/** Taking back one file, or one hunk, of a diff. */
import { lstat, mkdtemp, readFile, readlink, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import type { Params } from '../../api/methods.ts';
import type { Replacement } from '../../checkpoints/discard.ts';
import { hasHunk, withoutHunk } from '../../checkpoints/hunks.ts';
import type { RestorePlan } from '../../checkpoints/model.ts';
import { diffOf } from '../../git/diff.ts';
import { withBase } from '../../git/merged-in.ts';
import { Problem } from '../../model/problem.ts';
import type { CheckpointId } from '../../model/turn-record.ts';
import type { DiffFile } from '../../model/work.ts';
import { realPath } from '../../system/real-path.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { type Span, withSpan } from '../turns/spans.ts';
import { findWork, rangeOf } from '../work/changes.ts';
import type { DiffRange } from '../work/diff-range.ts';
import { noCommits } from './commits.ts';
import { standing } from './marks.ts';
import type { Proposal } from './proposal.ts';

type Discard = Params<'rewind/discard'>;

export async function proposeDiscard(
  live: LiveSession,
  discard: Discard,
  present: CheckpointId,
): Promise<Proposal> {
  const { path, hunk } = discard;
  const span = discard.span ?? ((await findWork(live)) ? undefined : 'all');
  const plan = await (span ? planInSpan(live, span, discard, present) : planInWork(live, discard, present));
  const [skipped] = plan.skipped;
  if (skipped)
    throw new Problem(
      'failed',
      `${skipped.path} stays, as a discard could not be undone: ${skipped.reason}.`,
    );
  if (plan.files.some(({ conflict }) => conflict))
    throw new Problem(
      'conflict',
      `The same part of ${path} has changed again since, so nothing was done. Discard it in the diff of all work.`,
    );
  if (plan.files.length === 0) throw new Problem('conflict', `That change to ${path} is gone already.`);
  const [header] = /^@@[^@]*@@/.exec(hunk ?? '') ?? [];
  return {
    subject: {
      kind: 'discard',
      name: header ? `the hunk ${header} of ${path}` : `the changes to ${path}`,
      isInForce: true,
    },
    files: { plan, unsure: new Set(), ...noCommits() },
    conversation: 'kept',
    isNews: true,
    turns: [],
    message: '',
    draft: '',
    marks: [],
    tells: [],
    untells: [],
    notes: [],
  };
}

function findShown(files: DiffFile[], { path, shown, hunk }: Discard): DiffFile {
  const file = files.find((each) => [each.path, each.movedTo].includes(path) && each.diff === shown);
  if (file && (hunk === undefined || hasHunk(file.diff, hunk))) return file;
  throw new Problem(
    'conflict',
    `${path} has changed since it was shown, so nothing was done. Read it again.`,
  );
}

function planInSpan(
  live: LiveSession,
  span: Span,
  discard: Discard,
  present: CheckpointId,
): Promise<RestorePlan> {
  const { checkpoints } = live.services;
  return withSpan(live, span, async (pair) => {
    const { path } = findShown(await checkpoints.diff(pair), discard);
    return checkpoints.planDiscard(pair, present, path, discard.hunk);
  });
}

/** Here paths are relative to the root of the working tree. */
async function planInWork(live: LiveSession, discard: Discard, present: CheckpointId): Promise<RestorePlan> {
  const { id, cwd } = live.record.session;
  const range = await rangeOf(live, live.environment());
  function local(path: string): string {
    const inside = relative(realPath(cwd) ?? cwd, join(range.root.path, path));
    if (!inside.startsWith('../')) return inside;
    throw new Problem('failed', `${path} stays, as a discard could not be undone: it is outside ${cwd}.`);
  }
  const files = await diffOf(range.root, range, true);
  if (!files.some((file) => [file.path, file.movedTo].includes(discard.path))) {
    // Git does not know it, so a turn has deleted it.
    const path = local(discard.path);
    const turn = standing(live.services.store.turns.of(id), 'files').findLast((each) =>
      each.files.some((file) => file.path === path && file.change === 'delete'),
    );
    if (turn) return planInSpan(live, turn.number, { ...discard, path }, present);
  }

  const { path, movedTo, change, diff } = findShown(files, discard);
  const old = change === 'add' ? { content: null } : await contentAtBase(range, path);
  const { hunk } = discard;
  const now = local(movedTo ?? path);
  let replacements: Replacement[] = [{ path: local(path), ...old }];
  if (hunk !== undefined && old.content && change === 'update' && (await isBothPlain(old, join(cwd, now)))) {
    // A filter such as LFS makes the lines of the diff other than those of the file.
    const isOnlyHunk = !diff.includes('\n@@ ');
    const content = isOnlyHunk ? old.content : withoutHunk(old.content, await readFile(join(cwd, now)), hunk);
    replacements = [{ path: now, content }];
  } else if (movedTo) {
    replacements.push({ path: now, content: null });
  }
  return live.services.checkpoints.planContents(present, replacements);
}

async function isBothPlain({ kind }: Omit<Replacement, 'path'>, path: string): Promise<boolean> {
  return kind !== 'link' && (await lstat(path)).isFile();
}

/** As git would check it out, with the person's line ends and filters. */
async function contentAtBase(range: DiffRange, path: string): Promise<Omit<Replacement, 'path'>> {
  const folder = await mkdtemp(join(tmpdir(), 'reeve-discard-'));
  try {
    await withBase(range.root, range, async (look, base) => {
      // Not the look's store of large files, which is empty.
      const scratch = look.with({ index: join(folder, 'index'), skipsHooks: true });
      const storage = (await range.root.find('config', 'lfs.storage')) ?? 'lfs';
      await scratch.read('read-tree', base);
      await scratch.read(
        '-c',
        `lfs.storage=${storage}`,
        'checkout-index',
        `--prefix=${folder}/tree/`,
        '--',
        path,
      );
    });
    const copy = join(folder, 'tree', path);
    const stats = await lstat(copy);
    if (stats.isSymbolicLink()) return { content: await readlink(copy, 'buffer'), kind: 'link' };
    if (!stats.isFile()) throw new Problem('failed', `${path} is a nested repository. Change it with git.`);
    return { content: await readFile(copy), kind: stats.mode & 0o100 ? 'program' : 'file' };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A fork's own worktree: at the commit that the original was at, with the files that it had. */

import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Checkpoint } from '../../checkpoints/model.ts';
import { addWorktree, discardWorktree } from '../../git/worktrees.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { Worktree } from '../../model/work.ts';
import { startOf } from '../removal/renew.ts';
import { reservedPaths } from '../removal/reserved.ts';
import { hasSandbox } from '../runtime/confined.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { takeNow } from '../turns/spans.ts';

const SET_UP_UNCONFINED = "Its set-up runs on the original's files with your rights, outside the sandbox.";

export interface Place {
  cwd: string;
  worktree: Worktree;
  /** What it lacks of the original's files, a sentence each. */
  notes: string[];
}

interface Wish {
  name: string;
  /** Without one, the files are as they are now. */
  turn: TurnRecord | undefined;
  /** Where worktrees are made, unless the config names a place. */
  parent: string;
}

/** The worktree is taken away again if `use` fails. */
export async function inOwnWorktree<T>(
  original: LiveSession,
  wish: Wish,
  use: (place: Place) => Promise<T>,
): Promise<T> {
  const { checkpoints } = original.services;
  if (!wish.turn && original.record.session.worktree?.removed) return filledFrom(null, original, wish, use);
  const id = wish.turn ? await openingOf(original, wish.turn) : await takeNow(original);
  try {
    const checkpoint = await checkpoints.find(id);
    if (!checkpoint) throw withoutFiles(wish.turn, 'Its checkpoint has been dropped.');
    return await filledFrom(checkpoint, original, wish, use);
  } finally {
    if (!wish.turn) await checkpoints.drop(original.record.session.id, [id]);
  }
}

/** A turn that the agent has just begun may still wait for it. */
async function openingOf(live: LiveSession, turn: TurnRecord): Promise<string> {
  const latest = () => live.services.store.turns.byNumber(live.record.session.id, turn.number) ?? turn;
  await live.until(() => Boolean(latest().before || latest().whyNoCheckpoint));
  const { before, whyNoCheckpoint } = latest();
  if (before) return before;
  throw withoutFiles(turn, whyNoCheckpoint ?? '');
}

function withoutFiles(turn: TurnRecord | undefined, why: string): Problem {
  const which = turn ? `from before turn ${turn.number} ` : '';
  return new Problem('not-found', `The files ${which}are not on record. ${why} Fork without --worktree.`);
}

/** Without a checkpoint, the original has landed, and the fork begins at its target. */
async function filledFrom<T>(
  checkpoint: Checkpoint | null,
  original: LiveSession,
  { name, parent }: Wish,
  use: (place: Place) => Promise<T>,
): Promise<T> {
  const { checkpoints, catalog, journal } = original.services;
  const { cwd: origin, worktree: own } = original.record.session;
  // Both are then merged into the same branch, and either can be removed first.
  const source = own ? original.checkout().at(own.source) : original.checkout();
  const { directory = parent, setup } = catalog.worktreesOf(source.path, original.environment());
  const target = own ? own.target : await source.branch();
  const base = checkpoint ? checkpoint.head : (await startOf(source, original.record.session)).commit;
  const reserved = reservedPaths(original.services.store, original.services.sessions());
  const added = await addWorktree(journal, source, name, directory, base ?? undefined, reserved);
  const worktree = { ...added.worktree, target };
  const cwd = own ? join(worktree.path, relative(own.path, origin)) : added.cwd;
  try {
    await mkdir(cwd, { recursive: true });
    if (!checkpoint)
      return await use({
        cwd,
        worktree,
        notes: ['The original has landed, so it has the files of its target.'],
      });
    const { skipped } = await checkpoints.writeInto(checkpoint.id, cwd);
    const { gaps } = await checkpoints.gaps([checkpoint.id]);
    const lacking = [
      ...gaps.filter(({ reason }) => reason !== 'ignored' && reason !== 'reserved'),
      ...skipped,
    ];
    const subfolder = relative(worktree.path, cwd);
    const notes = [
      ...(lacking.length > 0
        ? [`These were not copied: ${describeFew(lacking.map(({ path }) => path))}.`]
        : []),
      ...(subfolder ? [`Outside ${subfolder}, it has only what was committed.`] : []),
      ...(setup && hasSandbox(original.record.session) ? [SET_UP_UNCONFINED] : []),
    ];
    return await use({ cwd, worktree, notes });
  } catch (error) {
    await discardWorktree(journal, source, worktree);
    throw error;
  }
}

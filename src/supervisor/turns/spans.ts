/** Diffs that are made from checkpoints. Their paths are relative to the session's directory. */
import type { z } from 'zod';
import type { DiffSpan } from '../../api/turn-methods.ts';
import type { Pair } from '../../checkpoints/model.ts';
import { pathsOf } from '../../model/file-change.ts';
import { Problem } from '../../model/problem.ts';
import type { CheckpointId, TurnRecord } from '../../model/turn-record.ts';
import type { Diff } from '../../model/work.ts';
import type { LiveSession } from '../runtime/live-session.ts';

/** `all` is since its first checkpoint. */
export type Span = z.infer<typeof DiffSpan> | 'all';

interface Extent {
  before: CheckpointId;
  /** Null is the files as they are now. */
  after: CheckpointId | null;
  against: string;
  /** Of several turns: those that it spans. */
  turns?: TurnRecord[];
}

export async function takeNow(live: LiveSession): Promise<CheckpointId> {
  const { id: session, cwd: directory } = live.record.session;
  return (await live.services.checkpoints.take({ session, directory, environment: live.environment() })).id;
}

/** Lends the two checkpoints of a span. One that is taken for this is dropped afterwards. */
export async function withSpan<T>(
  live: LiveSession,
  span: Span,
  use: (pair: Pair, extent: Extent) => Promise<T>,
): Promise<T> {
  const extent = span === 'all' || span === 'unseen' ? extentSince(live, span) : extentOfTurn(live, span);
  const { before, after } = extent;
  if (after) return use({ before, after }, extent);
  const now = await takeNow(live);
  return use({ before, after: now }, extent).finally(() =>
    live.services.checkpoints.drop(live.record.session.id, [now]),
  );
}

export function diffOfSpan(live: LiveSession, span: Span): Promise<Diff> {
  return withSpan(live, span, async (pair, { against, turns }) => {
    const files = await live.services.checkpoints.diff(pair);
    const own = turns && sharesDirectory(live) ? await pathsChangedIn(live, turns, pair.after) : undefined;
    return {
      against,
      isShared: own !== undefined,
      files: files.filter((file) => !own || pathsOf([file]).some((path) => own.has(path))),
    };
  });
}

function extentOfTurn({ record, services }: LiveSession, span: number | 'last'): Extent {
  const { id, name } = record.session;
  const turns = services.store.turns.of(id);
  const turn =
    span === 'last'
      ? (turns.findLast(({ rewound }) => !rewound) ?? turns.at(-1))
      : turns.find(({ number }) => number === span);
  if (!turn) {
    const cause =
      turns.length === 0 ? 'has had no turn yet.' : `has no turn ${span}. \`reeve turns\` lists them.`;
    throw new Problem('not-found', `${name} ${cause}`);
  }
  const { number, before, after, whyNoCheckpoint } = turn;
  if (whyNoCheckpoint)
    throw new Problem(
      'failed',
      `Turn ${number} has no checkpoints, so its changes are not known. ${whyNoCheckpoint}`,
    );
  if (!before) throw new Problem('conflict', `Turn ${number} has only just begun. Try again in a moment.`);
  return { before, after, against: `the start of turn ${number}` };
}

function extentSince({ record, services }: LiveSession, span: 'all' | 'unseen'): Extent {
  const { id, name, cwd, checkpoints } = record.session;
  const seen = span === 'unseen' ? checkpoints?.seen : undefined;
  const turns = services.store.turns.of(id, seen?.turn).filter((turn) => turn.cwd === cwd);
  if (seen) return { before: seen.checkpoint, after: null, against: 'what you last saw', turns };
  const first = turns.find(({ before }) => before);
  if (first?.before)
    return { before: first.before, after: null, against: `the start of turn ${first.number}`, turns };
  const why = turns.at(-1)?.whyNoCheckpoint ?? 'It has had no turn yet.';
  throw new Problem('failed', `${name} has no checkpoint to compare its files with. ${why}`);
}

function sharesDirectory({ record: { session }, services }: LiveSession): boolean {
  return services
    .sessions()
    .some(({ id, cwd, link }) => id !== session.id && cwd === session.cwd && link !== 'stopped');
}

async function pathsChangedIn(
  live: LiveSession,
  turns: TurnRecord[],
  now: CheckpointId,
): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const turn of turns) for (const { path } of await filesOf(live, turn, now)) paths.add(path);
  return paths;
}

/** All of them, where the record has only the first. Without `now`, none of a turn that is not closed. */
export async function filesOf(
  live: LiveSession,
  turn: TurnRecord,
  now?: CheckpointId,
): Promise<TurnRecord['files']> {
  const { before, files, fileCount } = turn;
  const after = turn.after ?? now;
  if (!before || !after || (turn.after && files.length === fileCount)) return files;
  return live.services.checkpoints.changes({ before, after });
}

/** Taking back a rewind, a discard, or an undo of either. */
import { Problem } from '../../model/problem.ts';
import { describeTurns } from '../../model/rewind.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import type { CheckpointId } from '../../model/turn-record.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { planMovingBack } from './commits.ts';
import { standing, takingBack, turnsOf } from './marks.ts';
import type { FilesPart, Proposal } from './proposal.ts';
import { noticeId, pastRewinds, stillUntold } from './records.ts';
import { describeSubject } from './wording.ts';

/** By default, the latest. */
export function selectRewind(live: LiveSession, number = live.record.session.rewinds): RewindRecord {
  const { name, rewinds = 0 } = live.record.session;
  const found = pastRewinds(live).find((rewind) => rewind.number === number);
  if (found) return found;
  throw new Problem(
    'not-found',
    rewinds === 0
      ? `Nothing of ${name} has been rewound or discarded, so there is nothing to undo.`
      : `${name} has no rewind ${number} on record. Its last has the number ${rewinds}.`,
  );
}

export async function proposeUndo(
  live: LiveSession,
  number: number,
  takePresent: () => Promise<CheckpointId>,
): Promise<Proposal> {
  const { id, rewinds } = live.record.session;
  const done = selectRewind(live, number);
  // After a later one, the conversation that this one left no longer fits the turns.
  const isLatest = number === rewinds;
  const held = isLatest ? done.conversation?.from : undefined;
  const reversed = done.marks
    .filter(({ part }) => part === 'files' || isLatest)
    .map((mark) => ({ ...mark, isRewound: !mark.isRewound }));
  const since = held ? standing(live.services.store.turns.of(id, done.turnCount + 1), 'conversation') : [];
  if (!done.files && !isLatest)
    throw new Problem(
      'conflict',
      `Rewind ${number} changed no file, and only the last brings a conversation back.`,
    );
  const files = done.files && (await planFiles(live, done, done.files, await takePresent()));
  const untells = stillUntold(live, done.tells);
  const wasUnheard = untells.some(({ item }) => item === noticeId(number));
  const bringsReportBack = done.untells.some(({ item }) => item === noticeId(done.undoes ?? 0));
  const subject = { ...done.subject, isInForce: !done.subject.isInForce };
  return {
    subject,
    undoes: number,
    turns: turnsOf(reversed),
    message: done.preview.message,
    draft: isLatest ? done.draft : '',
    marks: [...reversed, ...takingBack(since, 'conversation')],
    files,
    conversation: held ? { held } : reversed.some(({ part }) => part === 'conversation') ? 'told' : 'kept',
    isNews: !held && !wasUnheard && !bringsReportBack,
    tells: isLatest ? done.untells : [],
    untells,
    notes: [
      `This ${subject.isInForce ? 'repeats' : 'undoes'} ${describeSubject(subject)}.`,
      ...(since.length > 0
        ? [
            `The agent forgets ${describeTurns(since.map((turn) => turn.number))}, which came since. The files keep that work.`,
          ]
        : []),
      ...(files?.notes ?? []),
    ],
  };
}

async function planFiles(
  live: LiveSession,
  { git, number, preview }: RewindRecord,
  { before, after, paths }: NonNullable<RewindRecord['files']>,
  present: CheckpointId,
): Promise<FilesPart & { notes: string[] }> {
  const { checkpoints } = live.services;
  if (!(await checkpoints.find(before)))
    throw new Problem(
      'not-found',
      `The checkpoint of rewind ${number} was removed for its age, which checkpoints.keep in config.toml sets.`,
    );
  const pair = { before, after: after ?? present };
  // One that it found changed after a crash may have been restored before that.
  const failed = (preview.failed ?? []).map(({ path }) => path);
  const own = new Set([...paths, ...failed]);
  // Others may have written while it was carried out, which can span a crash.
  const except = (await checkpoints.changes(pair)).map(({ path }) => path).filter((path) => !own.has(path));
  const plan = await checkpoints.plan([{ ...pair, except }], present);
  return { plan, unsure: after ? new Set(failed) : own, ...(await planMovingBack(live, git)) };
}

/** What follows when a checkpoint has been taken, or could not be. */
import type { CheckpointState } from '../../../model/checkpoints.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { ChangedFile } from '../../../model/past-turn.ts';
import type { CheckpointId } from '../../../model/turn-record.ts';
import type { Step } from '../../step/step.ts';
import { checkpointsOf, stopWaiting, updateCheckpoints } from './state.ts';

type Fault = NonNullable<CheckpointState['fault']>;

export interface Taken {
  checkpoint: CheckpointId;
  /** The turn that it closes, with what that has changed. */
  closes?: { number: number; files: ChangedFile[] };
}

/** The first is no turn's opening one, as it may have taken long. */
export function firstTaken(step: Step, taken: Taken): void {
  keep(step, taken);
  updateCheckpoints(step, { isFirstDue: false });
}

export function checkpointTaken(step: Step, taken: Taken): void {
  keep(step, taken);
  if (checkpointsOf(step).unclosed.length > 0) return;
  step.checkpoint = 'taken';
  stopWaiting(step);
}

function keep(step: Step, { checkpoint, closes }: Taken): void {
  const { unclosed } = checkpointsOf(step);
  const stillUnclosed = unclosed.filter((number) => number !== closes?.number);
  updateCheckpoints(step, { last: checkpoint, fault: null, unclosed: stillUnclosed });
  const record = closes && step.turnRecord(closes.number);
  if (!record) return;
  step.putTurn({
    ...record,
    after: checkpoint,
    whyNoCheckpoint: null,
    files: closes.files.slice(0, LIMITS.turnFiles),
    fileCount: closes.files.length,
    // Its own closing checkpoint has failed.
    ...(record.whyNoCheckpoint && { spansRest: true }),
  });
  const next = step.turnRecord(record.number + 1);
  if (next && !next.before && !next.whyNoCheckpoint) step.putTurn({ ...next, before: checkpoint });
}

export function firstFailed(step: Step, fault: Fault): void {
  noteFault(step, fault);
  updateCheckpoints(step, { isFirstDue: false });
}

/** Nothing waits any longer. A turn keeps its opening checkpoint, so that the next one that succeeds can close it. */
export function checkpointFailed(step: Step, fault: Fault): void {
  const { unclosed } = checkpointsOf(step);
  for (const number of new Set([...unclosed, step.turnCount])) {
    const record = step.turnRecord(number);
    if (record && !record.whyNoCheckpoint && (unclosed.includes(number) || !record.before))
      step.putTurn({ ...record, whyNoCheckpoint: fault.text });
  }
  noteFault(step, fault);
  updateCheckpoints(step, { unclosed: [] });
  step.checkpoint = 'failed';
  stopWaiting(step);
}

function noteFault(step: Step, fault: Fault): void {
  const earlier = checkpointsOf(step).fault;
  updateCheckpoints(step, { last: null, fault });
  if (earlier && earlier.isLasting === fault.isLasting) return;
  const outlook = fault.isLasting
    ? 'Its turns go on, but their files cannot be rewound.'
    : 'Reeve tries again at each turn, and `reeve turns` shows which have checkpoints.';
  // Named by its text, so that a cause which comes again is shown once.
  step.notice(
    'warning',
    `No checkpoint was taken. ${fault.text} ${outlook}`,
    `checkpoint:${fault.text.slice(0, 200)}`,
  );
}

/** How turns go on record. */
import type { Message } from '../../../model/message.ts';
import { isLinked } from '../../../model/session.ts';
import type { EndedTurn, Turn } from '../../../model/turn.ts';
import type { TurnRecord } from '../../../model/turn-record.ts';
import type { Step } from '../../step/step.ts';
import { checkpointsOf, RAN_ELSEWHERE, stopWaiting, updateCheckpoints, whyNoneIsTaken } from './state.ts';

const BEGAN_TOO_SOON = 'The agent began it before a checkpoint was taken.';

/** Without a `message`, the agent has begun it by itself. */
export function noteBeginning(step: Step, turn: Turn, message: Message | undefined): void {
  stopWaiting(step);
  if (turn.purpose === 'compact' || step.session.elsewhere) return;
  const start = startOf(step, message !== undefined);
  add(step, {
    id: turn.id ?? step.around.newId(),
    message: message?.text ?? '',
    from: message?.from,
    endedAt: null,
    point: step.session.point ?? null,
    ...start,
  });
  // What this turn changes must not pass for the work of a later one.
  if (start.whyNoCheckpoint && checkpointsOf(step).last) updateCheckpoints(step, { last: null });
}

function startOf(step: Step, wasAsked: boolean): Partial<TurnRecord> {
  const { last, unclosed, fault } = checkpointsOf(step);
  const why = whyNoneIsTaken(step);
  if (why) return { whyNoCheckpoint: why };
  // The closing checkpoint of the turn before it is under way, and becomes its opening one.
  if (unclosed.length > 0) return {};
  if (!last || step.checkpoint === 'failed') return { whyNoCheckpoint: fault?.text ?? BEGAN_TOO_SOON };
  return { before: last, ...(!wasAsked && { spansRest: true }) };
}

export function noteEnd(step: Step, { id }: EndedTurn): void {
  const record = step.turnRecord(step.turnCount);
  if (!record || record.id !== id) return;
  const wasFoundEnded = step.session.link === 'opening';
  step.putTurn({ ...record, endedAt: step.around.now, ...(wasFoundEnded && { spansRest: true }) });
  if (record.whyNoCheckpoint) return;
  updateCheckpoints(step, { unclosed: [...checkpointsOf(step).unclosed, record.number] });
}

/** Anyone may have changed the files while no supervisor ran. A turn that is found still running is not in doubt. */
export function noteRecovery(step: Step): void {
  const { turn, link } = step.session;
  const { unclosed, waiting } = checkpointsOf(step);
  const isCutOff = turn && turn.purpose !== 'compact' && !isLinked(link);
  for (const number of isCutOff ? [...unclosed, step.turnCount] : unclosed) {
    const record = step.turnRecord(number);
    if (record && !record.spansRest) step.putTurn({ ...record, spansRest: true });
  }
  if (waiting) updateCheckpoints(step, { waiting: { ...waiting, since: step.around.now } });
}

/** Of a turn that was imported, copied or only watched, there is just the message that began it. */
export function noteTurnsFromElsewhere(step: Step): void {
  const { elsewhere, turn } = step.session;
  if (turn && !elsewhere) return;
  for (const item of step.items) {
    if (item.kind !== 'message' || item.mode !== 'follow-up' || item.subagent) continue;
    const isOwn = !elsewhere && step.before.outbox.some(({ id }) => item.id === `message:${id}`);
    if (isOwn || step.around.storedItem(item.id)) continue;
    add(step, {
      id: step.before.session.turn?.id ?? item.id,
      message: item.text,
      whyNoCheckpoint: RAN_ELSEWHERE,
    });
  }
}

function add(step: Step, fields: Pick<TurnRecord, 'id' | 'message'> & Partial<TurnRecord>): void {
  step.putTurn({
    number: step.turnCount + 1,
    startedAt: step.around.now,
    endedAt: step.around.now,
    cwd: step.session.cwd,
    point: null,
    before: null,
    after: null,
    whyNoCheckpoint: null,
    files: [],
    fileCount: 0,
    rewound: null,
    ...fields,
  });
}

/** Silence, and the limit on a turn's time. Neither counts the time spent waiting for a person. */
import { formatSpan } from '../../model/format.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Turn } from '../../model/turn.ts';
import type { Step } from '../reducers/step.ts';
import { cutTurn } from './cut.ts';
import { updateWatch } from './watch.ts';

function awaitsPerson({ requests }: SessionRecord): boolean {
  return requests.some(({ blocking }) => blocking);
}

export function isAgentsMove(record: SessionRecord): boolean {
  const { turn, workingSubagents } = record.session;
  return (turn !== null || workingSubagents > 0) && !awaitsPerson(record);
}

export function watchWaiting(step: Step): void {
  const { turn } = step.session;
  const { now } = step.around;
  if (!isAgentsMove(step.record)) heardAgain(step);
  if (!turn) return;
  const { waitingSince, ...rest } = turn;
  if (awaitsPerson(step.record)) step.update({ turn: { ...rest, waitingSince: waitingSince ?? now } });
  else if (waitingSince !== undefined)
    step.update({ turn: { ...rest, waitedMs: (turn.waitedMs ?? 0) + now - waitingSince } });
}

export function stalled(step: Step, since: number): void {
  updateWatch(step, { stalledSince: since });
}

export function heardAgain(step: Step): void {
  updateWatch(step, { stalledSince: undefined });
}

/** Undefined while its clock stands still. */
export function turnDeadline(turn: Turn, limitMs: number): number | undefined {
  if (turn.phase === 'interrupting' || turn.waitingSince !== undefined) return undefined;
  return turn.startedAt + (turn.waitedMs ?? 0) + limitMs;
}

export function outOfTime(step: Step, limitMs: number): void {
  const { turn } = step.session;
  if (!turn || (turnDeadline(turn, limitMs) ?? Infinity) > step.around.now) return;
  cutTurn(step, {
    by: 'time',
    reason: `The turn reached its limit of ${formatSpan(limitMs)}.`,
    goesOn: false,
  });
}

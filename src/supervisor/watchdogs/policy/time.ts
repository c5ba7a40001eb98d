/** Silence and the limit on a turn, neither of which counts a wait for a person, and a stop that is overdue. */
import { AGENT_WORK, busyWith } from '../../../model/busy.ts';
import { formatSpan } from '../../../model/format.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { letGo } from '../../step/link.ts';
import type { Step } from '../../step/step.ts';
import { unconfirmed } from '../../step/turn-end.ts';
import { cutTurn } from './cut.ts';
import { updateWatchdogs } from './state.ts';

export function isAgentsMove(record: SessionRecord): boolean {
  return busyWith(record, ...AGENT_WORK) !== undefined && !busyWith(record, 'blocking-request');
}

export function timeWaits(step: Step): void {
  const { turn } = step.session;
  const { now } = step.around;
  if (!isAgentsMove(step.record)) heardAgain(step);
  if (!turn) return;
  const { waitingSince, ...rest } = turn;
  if (busyWith(step, 'blocking-request'))
    step.update({ turn: { ...rest, waitingSince: waitingSince ?? now } });
  else if (waitingSince !== undefined)
    step.update({ turn: { ...rest, waitedMs: (turn.waitedMs ?? 0) + now - waitingSince } });
}

export function stalled(step: Step, since: number): void {
  updateWatchdogs(step, { stalledSince: since });
}

export function heardAgain(step: Step): void {
  updateWatchdogs(step, { stalledSince: undefined });
}

export function outOfTime(step: Step, limitMs: number): void {
  cutTurn(step, {
    by: 'time',
    reason: `The turn reached its limit of ${formatSpan(limitMs)}.`,
    goesOn: false,
  });
}

/** The turn stays, as it may still be running. */
export function confirmationOverdue(step: Step): void {
  const { turn, link, elsewhere } = step.session;
  if (!turn?.cut || link === 'stopped') return;
  // Once a silent agent is closed, its turn is over for certain. One in the person's terminal cannot be closed.
  const goesOn = turn.cut.by === 'silence' && turn.cut.goesOn && !elsewhere;
  step.update({ turn: { ...turn, cut: { ...turn.cut, goesOn, overdue: true } } });
  if ((turn.cut.by === 'budget' && !elsewhere) || goesOn) {
    step.notice('warning', 'The agent did not confirm the stop, so it is closed.');
    letGo(step);
    return;
  }
  const failure = elsewhere
    ? `${turn.cut.reason} The turn has not stopped yet. To end it now, interrupt it in ${elsewhere.where}.`
    : `${unconfirmed(turn.cut)} Its work may go on: stop the session.`;
  step.update({ failure, activity: failure, unread: true });
  step.notice('error', failure);
}

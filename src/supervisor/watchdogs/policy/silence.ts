/** Under a goal nobody is there to see a stall, so a silent model's turn fails, and the goal tries again. */
import { busyWith } from '../../../model/busy.ts';
import { formatSpan } from '../../../model/format.ts';
import type { ItemContent } from '../../../model/item.ts';
import type { Step } from '../../step/step.ts';
import { cutTurn } from './cut.ts';

const WORK: ItemContent['kind'][] = ['command', 'tool', 'edit', 'subagent'];

export function checkSilence(step: Step): void {
  const { watch, goal, turn, link } = step.session;
  if (watch?.stalledSince === undefined || goal?.state !== 'active' || link !== 'open') return;
  if (turn?.purpose !== 'work' || turn.phase === 'interrupting' || !turn.limits?.stallMs) return;
  if (step.around.grantSnapshot().paused || busyWith(step, 'request', 'subagents')) return;
  // What an earlier turn has left running, such as a server, is not what this one waits for.
  const isOfThisTurn = (item: ItemContent) => !('turn' in item) || item.turn === turn.id;
  if (step.stillRunning.some((item) => WORK.includes(item.kind) && isOfThisTurn(item))) return;
  const reason = `The model was silent for ${formatSpan(turn.limits.stallMs)}.`;
  cutTurn(step, { by: 'silence', reason, goesOn: true });
}

import { busyWith } from '../../model/busy.ts';
import { describeBorrowing, describeLostVariables, listVariables } from '../../model/variables.ts';
import type { Step } from './step.ts';

/** A session that rests says nothing, as whoever wakes it may well bring them back. */
export function noteLostVariables(step: Step): void {
  const { link, elsewhere, lostVariables: known = [] } = step.session;
  const isInUse = link === 'open' || busyWith(step, 'opening', 'goal', 'set-up');
  if (elsewhere || !isInUse) return;
  const lost = step.around.lostVariables();
  if (lost === null) {
    if (step.effects.some(({ type }) => type === 'open'))
      step.notice('warning', describeBorrowing(step.session), 'borrowed-variables');
    return;
  }
  if (lost.join() === known.join()) return;
  step.update({ lostVariables: lost });
  const back = known.filter((name) => !lost.includes(name));
  if (lost.some((name) => !known.includes(name))) step.notice('warning', describeLostVariables(step.session));
  else step.notice('info', `It no longer lacks ${listVariables(back)}.`);
}

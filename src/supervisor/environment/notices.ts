/** Tells the person, by name, when a session's variables are not those that it was started with. */
import { isSettingUp } from '../../model/busy.ts';
import { describeBorrowing, describeLostVariables, listVariables } from '../../model/variables.ts';
import type { Step } from '../step/step.ts';
import { changedNames, type Variables } from './variables.ts';

export function recordVariables(step: Step, before: Variables, after: Variables): void {
  if (after.fingerprints === before.fingerprints) return;
  step.fingerprints = after.fingerprints;
  const changed = changedNames(before, after);
  if (changed.length === 0) return;
  const when = step.session.background?.length
    ? 'For its checks, and for the agent once nothing is left in the background'
    : 'From its next turn';
  step.notice(
    'info',
    `${when}, these are set or unset as in the shell that called: ${listVariables(changed)}.`,
  );
  // That has said what became of them.
  step.update({ lostVariables: step.session.lostVariables?.filter((name) => !changed.includes(name)) });
}

/** A session that rests says nothing, as whoever wakes it may well bring them back. */
export function noteLostVariables(step: Step): void {
  const { link, goal, elsewhere, lostVariables: known = [] } = step.session;
  const isInUse =
    link === 'open' || link === 'opening' || goal?.state === 'active' || isSettingUp(step.session);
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

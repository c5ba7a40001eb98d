/** Sessions that something other than Reeve drives. */
import { type Elsewhere, whyNotContinued, whyNotDriven, whyNotOwned } from '../../model/elsewhere.ts';
import type { ItemContent } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

const UNDER_WAY = 50;

export function checkDriven(session: Session): void {
  const why = whyNotDriven(session);
  if (why) throw new Problem('conflict', why);
}

export function checkContinued(session: Session): void {
  const why = whyNotContinued(session);
  if (why) throw new Problem('conflict', why);
}

export function checkOwned(session: Session): void {
  const why = whyNotOwned(session);
  if (why) throw new Problem('conflict', why);
}

export function goElsewhere(step: Step, elsewhere: Elsewhere): void {
  step.update({ ownership: 'watched', elsewhere, failure: null });
  if (!step.session.turn) step.update({ activity: `Runs in ${elsewhere.where}` });
}

/** Whatever drove it has ended, so the next message starts an agent of Reeve's own. */
export function comeBack(step: Step): void {
  const { elsewhere } = step.session;
  if (!elsewhere) return;
  step.notice('info', `It no longer runs in ${elsewhere.where}. A message goes on with it here.`);
  step.update({ ownership: 'owned', elsewhere: null, applied: null, activity: 'Back in Reeve' });
}

export function addHistory(step: Step, items: ItemContent[]): void {
  const left = items.length - LIMITS.importedItems;
  if (left > 0) step.notice('info', `${left} earlier items are left out here. The agent still has them.`);
  for (const item of items.slice(-LIMITS.importedItems)) step.items.push(item);
}

/** Adds what the agent has stored since `readUpTo`. */
export function catchUp(step: Step, stored: ItemContent[], readUpTo: string | null): void {
  const index = stored.findIndex(({ id }) => id === readUpTo);
  const wasRewritten = readUpTo !== null && index < 0;
  if (wasRewritten) step.notice('warning', 'Some of what is shown above was undone meanwhile.');
  const known = wasRewritten ? lastShown(step, stored) : index;
  // What was under way at the last look had no end on record.
  const ended = stored
    .slice(0, known + 1)
    .slice(-UNDER_WAY)
    .filter(
      ({ id, status }) => status !== 'interrupted' && step.around.storedItem(id)?.status === 'interrupted',
    );
  addHistory(step, [...ended, ...stored.slice(known + 1)]);
}

/** The index of the last stored item that the transcript has, or -1. */
export function lastShown(step: Step, stored: ItemContent[]): number {
  return stored.findLastIndex(({ id }) => step.around.storedItem(id));
}

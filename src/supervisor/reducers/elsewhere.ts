/** Sessions that something other than Reeve drives. */
import { type Elsewhere, whyNotDriven, whyNotOwned } from '../../model/elsewhere.ts';
import type { ItemContent } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

export function checkDriven(session: Session): void {
  const why = whyNotDriven(session);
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
  const known = stored.findIndex(({ id }) => id === readUpTo);
  const wasRewritten = readUpTo !== null && known < 0;
  if (wasRewritten)
    step.notice('warning', 'Its history was rewritten meanwhile. From here on it is shown as it now is.');
  const news = stored.slice(known + 1);
  addHistory(
    step,
    wasRewritten ? news.map((item) => ({ ...item, id: `${step.around.now}:${item.id}` })) : news,
  );
}

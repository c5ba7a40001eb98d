/** What is done about text that does not end. */
import { elide, type ItemContent } from '../../../model/item.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Cut, Turn } from '../../../model/turn.ts';
import { queueFirst } from '../../step/go-on.ts';
import type { Step } from '../../step/step.ts';
import { cutTurn } from './cut.ts';
import { updateWatchdogs } from './state.ts';

/** An agent repeats only the items of its latest turns, when it is rejoined. */
const REMEMBERED_ITEMS = 20;
const AGAIN =
  'Your last answer ran on without end, and was cut. Answer this again, briefly and without padding.';

export function ranAway(step: Step, item: ItemContent, reason: string): void {
  const { watch, mode } = step.session;
  step.items.push({ ...item, status: 'interrupted', text: elide(item.text, LIMITS.evidenceLength) });
  const others = watch?.runaways?.filter((id) => id !== item.id) ?? [];
  updateWatchdogs(step, { runaways: [...others, item.id].slice(-REMEMBERED_ITEMS) });
  if (step.session.turn?.cut?.by !== 'runaway')
    cutTurn(step, { by: 'runaway', reason, goesOn: mode?.access === 'read-only' });
}

/** Returns false if the turn had no message that the agent is known to have taken in. */
export function askAgain(step: Step, { message, terms }: Turn, { reason }: Cut): boolean {
  const asked = step.around.storedItem(`message:${message}`);
  if (asked?.kind !== 'message') return false;
  // A command of the agent's own must keep its first word.
  const text = terms?.review || asked.text.startsWith('/') ? asked.text : `${AGAIN}\n\n${asked.text}`;
  queueFirst(step, { ...terms, id: step.around.newId(), text, images: asked.images, retryOf: message });
  step.notice('warning', `${reason} The turn was read-only, so it is tried once more.`);
  return true;
}

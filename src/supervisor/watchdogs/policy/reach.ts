/** Which sessions the watchdogs act on. */
import { abilitiesOf } from '../../../model/elsewhere.ts';
import { isAtWorkOn } from '../../../model/goal.ts';
import type { Session } from '../../../model/session.ts';

type Subject = Pick<Session, 'elsewhere' | 'goal'>;

/** They may stop its turns. In the person's own terminal, only work on a goal is Reeve's business. */
export function isGuarded({ elsewhere, goal }: Subject): boolean {
  return !elsewhere || (abilitiesOf({ elsewhere }).continued && Boolean(goal && isAtWorkOn(goal)));
}

/** They may also interrupt it at any moment, and send to it. */
export function isSteered(session: Subject): boolean {
  return isGuarded(session) && abilitiesOf(session).driven;
}

import { describeTasks } from '../../model/background.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { whyNotOwned } from '../../model/elsewhere.ts';
import { plural } from '../../model/format.ts';
import { isPursued } from '../../model/goal.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import type { ActionResult } from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { Invocation } from './command.ts';
import { handOver } from './draft.ts';

/** It asks only if more than the context would be lost. */
export function askToClear({ scene, focus, record }: Invocation): ActionResult {
  const { session } = record;
  const obstacle = whyNotOwned(session);
  if (obstacle) return obstacle;
  if (alsoHappens(record).length === 0) return clear(scene, session.id);
  return confirm({
    answer: 'clear-context',
    session: session.id,
    from: focus,
    question: () => `Clear the context of ${cleanLine(session.name)}?`,
    lines(later, width) {
      const also = alsoHappens(recordOf(later, session.id) ?? record);
      return wrap([span([...also, 'The transcript and the files stay.'].join(' '))], width);
    },
    act: (later) => clear(later, session.id),
  });
}

function clear(scene: Scene, session: string): Change {
  return handOver(scene, session, (sequel) => call('session/clear', { session }, sequel), true);
}

function alsoHappens(record: SessionRecord): string[] {
  const { goal, background = [] } = record.session;
  const queued = record.outbox.filter(({ delivery }) => delivery === 'queued').length;
  return [
    busyWith(record, ...AGENT_WORK) && 'The turn ends now.',
    record.requests.length > 0 && 'What it asks goes unanswered.',
    queued > 0 && `${plural(queued, 'queued message')} will be held.`,
    goal && isPursued(goal) && 'The goal pauses.',
    busyWith(record, 'limit-reset') && 'It no longer goes on when its usage limit resets.',
    background.length > 0 && `This ends ${revealLine(describeTasks(background))}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** Keeps a session going with one key. */

import { whyNotContinued } from '../../model/elsewhere.ts';
import { formatSpan, plural } from '../../model/format.ts';
import { DEFAULT_BUDGET, isFinished } from '../../model/goal.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Action, withSession } from '../core/action.ts';
import { call, type Effect, notify } from '../core/change.ts';
import { withAdvice } from '../core/lookup.ts';
import { whenConnected } from '../machines/machines.ts';

export const KEEP_GOING: Action = {
  id: 'goal.auto',
  keys: ['>'],
  spareKeys: [],
  title: 'Keep it going: a goal taken from your own messages',
  caution: 'alone',
  palette: true,
  run: whenConnected(
    withSession((_, { session }) => {
      if (session.goal && !isFinished(session.goal)) return 'It has a goal that is not finished.';
      return whyNotContinued(session) ?? { effect: setFromMessages(session.id, session.name) };
    }),
  ),
};

function setFromMessages(session: string, name: string): Effect {
  const { turns, ms } = DEFAULT_BUDGET;
  const fact = `${cleanLine(name)} goes on for at most ${plural(turns, 'turn')} or ${formatSpan(ms)}`;
  return call(
    'goal/propose',
    { session },
    {
      done: (_, draft) => ({
        effect: call(
          'goal/set',
          { session, draft },
          { done: (scene) => notify('done', withAdvice(scene, fact, 'goal.open', 'shows its goal')) },
        ),
      }),
    },
  );
}

import type { Handlers } from '../../api/server.ts';
import type { TURN_METHODS } from '../../api/turn-methods.ts';
import { Problem } from '../../model/problem.ts';
import { pastTurnOf } from '../../model/turn-record.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

export function createTurnHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof TURN_METHODS> {
  const refuse = () => {
    throw new Problem('failed', 'Not built yet.');
  };
  return {
    'turn/list': ({ session }) =>
      supervisor.options.store.turns.of(supervisor.runner(session).record.session.id).map(pastTurnOf),
    'turn/mark-seen': refuse,
  };
}

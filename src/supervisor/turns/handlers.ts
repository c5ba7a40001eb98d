import type { Handlers } from '../../api/server.ts';
import type { TURN_METHODS } from '../../api/turn-methods.ts';
import { Problem } from '../../model/problem.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

export function createTurnHandlers(_: Supervisor): Pick<Handlers, keyof typeof TURN_METHODS> {
  const refuse = () => {
    throw new Problem('failed', 'Not built yet.');
  };
  return { 'turn/list': refuse, 'turn/mark-seen': refuse };
}

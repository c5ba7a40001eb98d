import type { REWIND_METHODS } from '../../api/rewind-methods.ts';
import type { Handlers } from '../../api/server.ts';
import { Problem } from '../../model/problem.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

export function createRewindHandlers(_: Supervisor): Pick<Handlers, keyof typeof REWIND_METHODS> {
  const refuse = () => {
    throw new Problem('failed', 'Not built yet.');
  };
  return { 'rewind/preview': refuse, 'rewind/apply': refuse, 'rewind/discard': refuse };
}

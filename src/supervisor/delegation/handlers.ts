/** What the methods behind an agent's tools do. */
import type { Handlers } from '../../api/server.ts';
import { Problem } from '../../model/problem.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { isProven } from './proof.ts';

type ChildMethod = Extract<keyof Handlers, `child/${string}`>;

export function createDelegationHandlers(supervisor: Supervisor): Pick<Handlers, ChildMethod> {
  function refuse(call: { session: string; proof: string }): never {
    if (!isProven(call, supervisor.options.fingerprintKey))
      throw new Problem(
        'failed',
        'Only the tools of a session that was started with --delegate can do this.',
      );
    throw new Problem('failed', 'This supervisor has no backlog to put a child in. Do the work yourself.');
  }
  return { 'child/start': refuse, 'child/send': refuse, 'child/list': refuse, 'child/cancel': refuse };
}

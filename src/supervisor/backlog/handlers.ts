/** What the API's methods on backlogs do. */
import type { Handlers } from '../../api/server.ts';
import { proofFor } from '../runtime/call-proof.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { backlogsOf } from './backlogs.ts';

type BacklogMethod = Extract<keyof Handlers, `backlog/${string}`>;

export function createBacklogHandlers(supervisor: Supervisor): Pick<Handlers, BacklogMethod> {
  const backlogs = backlogsOf(supervisor);
  return {
    'backlog/load': ({ backlog, tasks, ticked, dryRun }, caller) =>
      backlogs.load(backlog, tasks, {
        environment: supervisor.environmentOf(caller),
        ticked,
        dryRun,
        proof: (loaded) => proofFor(caller, loaded),
      }),
    'backlog/list': () => backlogs.list(),
    'backlog/wait': ({ backlog }) => backlogs.wait(backlog),
    'backlog/retry': (key, caller) => {
      backlogs.retry(key, { client: caller.environment, proof: proofFor(caller, {}) });
      return {};
    },
    'backlog/cancel': ({ tasks }, caller) => {
      backlogs.cancel(tasks, { proof: proofFor(caller, {}) });
      return {};
    },
    'backlog/move': ({ direction, ...key }, caller) => {
      backlogs.move(key, direction, proofFor(caller, {}));
      return {};
    },
  };
}

/** What the API's methods on runs do. */

import type { Handlers } from '../../api/server.ts';
import { Problem } from '../../model/problem.ts';
import type { Run } from '../../model/run.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { currentReceipt } from './attempts.ts';
import { extendWork } from './extend.ts';
import { startRun } from './start.ts';

const LISTED_RUNS = 100;

type RunMethod = Extract<keyof Handlers, `run/${string}` | 'goal/extend'>;

export function createRunHandlers(supervisor: Supervisor): Pick<Handlers, RunMethod> {
  const { store } = supervisor.options;

  function known(id: string): Run {
    const run = store.runs.byId(id);
    if (run) return run;
    throw new Problem('not-found', `There is no run "${id}". \`reeve receipt\` lists the latest.`);
  }

  const receipt = (id: string) => currentReceipt(supervisor, known(id));

  return {
    'run/start': (task, caller) =>
      startRun(supervisor, task, { environment: supervisor.environmentOf(caller), caller }),
    'goal/extend': (params, caller) => extendWork(supervisor, params, caller),
    'run/interrupt': async ({ run }) => {
      await supervisor.runners.get(known(run).session)?.abandonRun('You interrupted it.');
      return {};
    },
    'run/read': ({ run }) => receipt(run),
    'run/wait': async ({ run }) => {
      const runner = supervisor.runners.get(known(run).session);
      // Another client may have begun the next attempt by the time that this one is woken.
      while (runner?.record.run) await runner.runClosed();
      return receipt(run);
    },
    'run/list': () => store.runs.latest(LISTED_RUNS),
  };
}

/** The real supervisor and store in this process, with one session whose agent only raises requests. */

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Agent, Emit } from '../../src/agents/contract.ts';
import { unavailableAgent } from '../../src/agents/unavailable.ts';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import type { RequestContent } from '../../src/model/request.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import { shutDown } from '../../src/supervisor/restart/shut-down.ts';
import { startSession } from '../../src/supervisor/sessions/start.ts';
import { systemClock } from '../../src/system/clock.ts';
import { OPENED } from '../../test/rig/agent-events.ts';
import { supervisorIn } from '../../test/rig/in-process.ts';
import type { Stage } from './stage.ts';

const SESSION = 'timed';

export async function openTimedSupervisor(stage: Stage) {
  const paths = resolvePaths({ REEVE_HOME: join(stage.root, 'timed') });
  createDirectories(paths);
  const store = openStore(paths.store);
  let readyToCommitAt = Number.NaN;
  const transaction: Store['transaction'] = (survives, work) =>
    store.transaction(survives, () => {
      const result = work();
      readyToCommitAt = performance.now();
      return result;
    });

  let emit: Emit = () => {};
  const agent = silentAgent((listener) => {
    emit = listener;
  });
  const supervisor = supervisorIn(paths, [agent], {
    store: { ...store, transaction },
    clock: systemClock,
    log: console.error,
    newId: randomUUID,
  });
  stage.onClose(() => shutDown(supervisor, 'stop').finally(store.close));
  await startSession(supervisor, SESSION, { cwd: stage.project }, {});
  await supervisor.runner(SESSION).effectsDone();

  return {
    store,
    grants: supervisor.grants,
    /** Times a request from the agent's event until all is written but not committed. One left open is withdrawn. */
    async raise(content: RequestContent) {
      const key = randomUUID();
      readyToCommitAt = Number.NaN;
      const start = performance.now();
      emit({ type: 'request', request: { key, item: key, content, subagent: null, blocking: true } });
      const ms = readyToCommitAt - start;
      emit({ type: 'request-closed', key });
      await setImmediate();
      const entry = store.ledger.latestForKey(SESSION, key);
      if (!entry) throw new Error('The request did not reach the ledger.');
      return { ms, entry };
    },
  };
}

function silentAgent(onOpen: (emit: Emit) => void): Agent {
  const base = unavailableAgent('silent', 'It only raises requests.');
  const nothing = async () => {};
  return {
    ...base,
    capabilities: { ...base.capabilities, enforcement: 'sandbox' },
    locate: () => 'silent',
    async open(_, emit) {
      onOpen(emit);
      emit(OPENED);
      return {
        send: nothing,
        steer: nothing,
        interrupt: nothing,
        compact: nothing,
        configure: nothing,
        answer: nothing,
        close: nothing,
        commands: async () => [],
      };
    },
  };
}

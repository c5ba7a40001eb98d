/** What the API's methods do that bring sessions in, copy them and let them out. */

import type { MOVE_METHODS } from '../../api/move-methods.ts';
import type { Handlers } from '../../api/server.ts';
import { diffOf } from '../../git/diff.ts';
import { busyWith, MESSAGES_UNDER_WAY } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import { findProcess } from '../../system/process-table.ts';
import { projectVariables } from '../../system/session-variables.ts';
import { ownVariables } from '../environment/environments.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { directoryFault } from '../runtime/directories.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkMayHandOff } from '../sessions/handed-on.ts';
import { checkOwned, goElsewhere } from '../step/elsewhere.ts';
import { letGo } from '../step/link.ts';
import { rangeOf } from '../work/changes.ts';
import { backgroundServers, chooseAboutServer } from './background-servers.ts';
import { forkSession } from './fork.ts';
import { handoffText } from './handoff.ts';
import { createImportHandlers } from './import.ts';
import { takeBack } from './jobs.ts';
import { tryServers } from './servers.ts';
import { checkAtRest, checkNobodyDrives, storedOf } from './stored.ts';

export function createMoveHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof MOVE_METHODS> {
  const { store, catalog } = supervisor.options;

  return {
    ...createImportHandlers(supervisor),

    'session/fork': (params, caller) => forkSession(supervisor, params, caller),

    'session/handoff': async ({ session: id }, caller) => {
      const runner = supervisor.runner(id);
      // Before the person edits the text.
      checkMayHandOff(runner.record.session);
      const files = await rangeOf(runner, supervisor.environmentOf(caller))
        .then((range) => diffOf(range.root, range, false))
        .catch(() => null);
      return { text: handoffText(store, runner.record, files) };
    },

    'session/hand-over': async ({ session: id, pid }, caller) => {
      const runner = supervisor.runner(id);
      const check = () => {
        const { session } = runner.record;
        checkOwned(session);
        checkAtRest(session);
        if (busyWith(runner.record, 'request', ...MESSAGES_UNDER_WAY))
          throw new Problem(
            'conflict',
            `${session.name} has a request or a message waiting. Deal with that first.`,
          );
      };
      check();
      const { history, stored } = storedOf(runner);
      const { agent } = catalog.choiceOf(runner.record.session);
      const executable = agent.locate(stored);
      const client = findProcess(pid);
      if (!client)
        throw new Problem(
          'usage',
          `There is no process ${pid} on this machine. Run \`reeve open\` where the session is.`,
        );
      checkNotRemoved(runner.record.session);
      const fault = directoryFault(runner.record.session);
      if (fault) throw new Problem('not-found', fault);
      await checkNobodyDrives(runner);
      const { items } = await history.read(stored);
      check();
      const holder = { pid, startTime: client.startTime };
      supervisor.apply(id, { ...caller, callId: undefined }, (step) => {
        pauseGoal(step, `You opened the session in ${agent.name}.`);
        letGo(step);
        goElsewhere(step, {
          how: 'process',
          where: `the interface of ${agent.name}`,
          holder,
          readUpTo: items.at(-1)?.id ?? null,
        });
      });
      await runner.effectsDone();
      const args = await history.interfaceArgs(stored).catch(async (error) => {
        await takeBack(runner);
        throw error;
      });
      const environment = {
        ...projectVariables(runner.environment()),
        ...ownVariables(runner.record.session),
      };
      return { executable, args, cwd: stored.cwd, environment };
    },

    'server/background': () => backgroundServers(supervisor).map(({ socket, ...server }) => server),

    'server/watch': ({ agent, watch }) => {
      chooseAboutServer(supervisor, agent, watch);
      return {};
    },

    'server/list': () => tryServers(supervisor),

    'session/take-back': async ({ session }) => {
      await takeBack(supervisor.runner(session));
      return {};
    },
  };
}

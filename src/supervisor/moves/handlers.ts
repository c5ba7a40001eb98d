/** What the API's methods do that bring sessions in, copy them and let them out. */

import type { MOVE_METHODS } from '../../api/move-methods.ts';
import type { Handlers } from '../../api/server.ts';
import { diffOf } from '../../git/diff.ts';
import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from '../../model/busy.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { findProcess } from '../../system/process-table.ts';
import { projectVariables } from '../../system/session-variables.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { directoryFault } from '../runtime/directories.ts';
import { freeName } from '../runtime/names.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { addHistory, checkOwned, goElsewhere } from '../step/elsewhere.ts';
import { letGo } from '../step/link.ts';
import { rangeOf } from '../work/changes.ts';
import { handoffText } from './handoff.ts';
import { createImportHandlers } from './import.ts';
import { takeBack } from './jobs.ts';
import { tryServers } from './servers.ts';
import { checkNobodyDrives, storedOf } from './stored.ts';

export function createMoveHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof MOVE_METHODS> {
  const { store, catalog, newId } = supervisor.options;

  function checkAtRest(session: Session): void {
    if (busyWith({ session }, ...AGENT_WORK, 'opening'))
      throw new Problem('conflict', `${session.name} is at work. Wait for it, or interrupt it.`);
  }

  return {
    ...createImportHandlers(supervisor),

    'session/fork': async ({ session: original, name }, caller) => {
      const runner = supervisor.runner(original);
      checkAtRest(runner.record.session);
      supervisor.apply(original, { ...caller, callId: undefined }, () => {});
      const { history, stored } = storedOf(runner);
      const agentSessionId = await history.fork(stored);
      const { session } = runner.record;
      const { agent, profile, cwd, mode, environment, context, repo, worktree, work } = session;
      const settings = {
        ...session.settings,
        ...(mode && { model: mode.model, effort: mode.effort ?? undefined }),
      };
      const items = store.items
        .latest(original, LIMITS.importedItems)
        .map(({ session, seq, at, turn, ...item }) => ({
          ...item,
          status: item.status === 'running' ? 'interrupted' : item.status,
        }));

      const id = newId();
      const params = {
        agent: profile ?? agent,
        cwd,
        name: name ?? freeName(`${session.name}-fork`, supervisor.names()),
        settings,
      };
      supervisor.create(id, params, supervisor.environmentOf(caller), {
        proof: proofFor(caller, { id }),
        variables: runner.variables,
        begin(step) {
          step.update({
            agentSessionId,
            environment,
            context,
            repo,
            worktree,
            work,
            untold: session.untold?.map(({ item, report }) => ({ item, report, isRunning: false })),
            activity: `Forked from ${session.name}`,
          });
          addHistory(step, items);
          step.notice('info', `Forked from ${session.name}. Both work in the same directory.`);
        },
      });
      supervisor.grants.copyDenials(original, id);
      return { id };
    },

    'session/handoff': async ({ session: id }, caller) => {
      const runner = supervisor.runner(id);
      const files = await rangeOf(runner, supervisor.environmentOf(caller))
        .then((range) => diffOf(range.root, range, false))
        .catch(() => null);
      const { items } = supervisor.transcripts.page({ session: id, subagent: null });
      const first = store.items.firstMessage(id);
      return { text: handoffText({ ...runner.record, first, items, files }) };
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
      if (directoryFault(stored.cwd))
        throw new Problem('not-found', `Its directory ${stored.cwd} is gone. Create it again.`);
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
      const environment = { ...projectVariables(runner.environment()), REEVE_SESSION: id };
      return { executable, args, cwd: stored.cwd, environment };
    },

    'server/list': () => tryServers(supervisor),

    'session/take-back': async ({ session }) => {
      await takeBack(supervisor.runner(session));
      return {};
    },
  };
}

/** What the API's methods do that bring sessions in, copy them and let them out. */

import type { MOVE_METHODS } from '../../api/move-methods.ts';
import type { Caller, Handlers } from '../../api/server.ts';
import { diffOf } from '../../git/diff.ts';
import type { Conversation, Importable } from '../../model/elsewhere.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { pick } from '../../system/environment.ts';
import { findProcess } from '../../system/process-table.ts';
import { proofFor } from '../call-proof.ts';
import { directoryFault } from '../directories.ts';
import { canLocate } from '../environments.ts';
import { deriveName, freeName } from '../names.ts';
import { addHistory, checkOwned, goElsewhere } from '../reducers/elsewhere.ts';
import { pauseGoal } from '../reducers/goal.ts';
import { letGo } from '../reducers/link.ts';
import { type Choice, installationOf } from '../roster.ts';
import type { Supervisor } from '../supervisor.ts';
import { takeBack } from './attendant.ts';
import { handoffText } from './handoff.ts';
import { tryServers } from './servers.ts';
import { checkNobodyDrives, storedOf } from './stored.ts';

export function createMoveHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof MOVE_METHODS> {
  const { store, roster, newId } = supervisor.options;

  /** The latest list of each account. An import follows one, and listing again may take seconds. */
  const listed = new Map<string, Conversation[]>();

  function accountOf(choice: Choice, caller: Caller): string {
    const { environment } = installationOf(choice, supervisor.environmentOf(caller));
    return JSON.stringify([choice.agent.name, pick(environment, choice.agent.homeVariables)]);
  }

  async function listOf(choice: Choice, caller: Caller): Promise<Importable[]> {
    const { agent, profileName } = choice;
    if (!agent.history) throw new Problem('usage', `${agent.name} gives no access to its stored sessions.`);
    const found = await agent.history.list(
      installationOf(choice, supervisor.environmentOf(caller)),
      LIMITS.importableSessions,
    );
    listed.set(accountOf(choice, caller), found);
    return found.map((conversation) => ({
      ...conversation,
      agent: profileName ?? agent.name,
      session: supervisor.holderOf(agent.name, conversation.agentSessionId)?.record.session.id ?? null,
    }));
  }

  function checkAtRest({ name, turn, workingSubagents, link }: Session): void {
    if (turn || workingSubagents > 0 || link === 'opening')
      throw new Problem('conflict', `${name} is at work. Wait for it, or interrupt it.`);
  }

  return {
    'import/list': async ({ agent }, caller) => {
      const client = supervisor.environmentOf(caller);
      const hasHistory = (choice: Choice) =>
        choice.agent.history && canLocate(choice.agent, installationOf(choice, client));
      const choices =
        agent === undefined ? roster.accounts(client).filter(hasHistory) : [roster.choose(agent, client)];
      const lists = await Promise.allSettled(choices.map((choice) => listOf(choice, caller)));
      return {
        found: lists
          .flatMap((list) => (list.status === 'fulfilled' ? list.value : []))
          .sort((a, b) => b.updatedAt - a.updatedAt),
        troubles: lists.flatMap((list) => (list.status === 'rejected' ? [describeError(list.reason)] : [])),
      };
    },

    'import/take': async ({ agent, agentSessionId, name }, caller) => {
      const client = supervisor.environmentOf(caller);
      const choice = roster.choose(agent, client);
      const { history } = choice.agent;
      const isWanted = (entry: Conversation) => entry.agentSessionId === agentSessionId;
      const found =
        listed.get(accountOf(choice, caller))?.find(isWanted) ??
        (await listOf(choice, caller)).find(isWanted);
      if (!found || !history)
        throw new Problem(
          'not-found',
          `${agent} has no stored session "${agentSessionId}". \`reeve import\` lists them.`,
        );
      const { cwd, title } = found;
      if (directoryFault(cwd))
        throw new Problem(
          'not-found',
          `Its directory ${cwd} is gone. Create it again, and import once more.`,
        );
      const stored = { agentSessionId, cwd, ...installationOf(choice, client) };
      const driver = await history.driver(stored);
      const { items, model } = await history.read(stored);
      const holder = supervisor.holderOf(choice.agent.name, agentSessionId);
      if (holder) throw new Problem('conflict', `That is here already, as ${holder.record.session.name}.`);

      const id = newId();
      const params = {
        agent,
        cwd,
        name: name ?? deriveName(title, cwd, supervisor.names()),
        settings: model ? { model } : {},
      };
      supervisor.create(id, params, client, {
        proof: proofFor(caller, { id }),
        begin(step) {
          step.update({ agentSessionId, activity: 'Imported' });
          addHistory(step, items);
          if (driver)
            goElsewhere(step, { how: 'process', where: driver.where, readUpTo: items.at(-1)?.id ?? null });
        },
      });
      return { id };
    },

    'session/fork': async ({ session: original, name }, caller) => {
      const runner = supervisor.runner(original);
      checkAtRest(runner.record.session);
      const { history, stored } = storedOf(runner, roster);
      const agentSessionId = await history.fork(stored);
      const { session } = runner.record;
      const { agent, profile, cwd, mode, environment, context, worktree, work } = session;
      const settings = {
        ...session.settings,
        ...(mode && { model: mode.model, effort: mode.effort ?? undefined }),
      };
      const items = store.items
        .latest(original, LIMITS.importedItems)
        .map(({ session, seq, at, ...item }) => ({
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
        begin(step) {
          step.update({
            agentSessionId,
            environment,
            context,
            worktree,
            work,
            activity: `Forked from ${session.name}`,
          });
          addHistory(step, items);
          step.notice('info', `Forked from ${session.name}. Both work in the same directory.`);
        },
      });
      return { id };
    },

    'session/handoff': async ({ session: id }, caller) => {
      const runner = supervisor.runner(id);
      const files = await supervisor.tally
        .scope(runner, supervisor.environmentOf(caller))
        .then((scope) => diffOf(scope.root, scope, false))
        .catch(() => null);
      const { items } = supervisor.transcripts.page({ session: id, subagent: null });
      const first = store.items.firstMessage(id);
      return { text: handoffText({ ...runner.record, first, items, files }) };
    },

    'session/hand-over': async ({ session: id, pid }, caller) => {
      const runner = supervisor.runner(id);
      const check = () => {
        const { session, outbox, requests } = runner.record;
        checkOwned(session);
        checkAtRest(session);
        if (
          requests.length > 0 ||
          outbox.some(({ delivery }) => delivery === 'queued' || delivery === 'sent')
        )
          throw new Problem(
            'conflict',
            `${session.name} has a request or a message waiting. Deal with that first.`,
          );
      };
      check();
      const { history, stored } = storedOf(runner, roster);
      const { agent } = roster.lineupOf(runner.record.session);
      const executable = agent.locate(stored);
      const client = findProcess(pid);
      if (!client)
        throw new Problem(
          'usage',
          `There is no process ${pid} on this machine. Run \`reeve open\` where the session is.`,
        );
      if (directoryFault(stored.cwd))
        throw new Problem('not-found', `Its directory ${stored.cwd} is gone. Create it again.`);
      await checkNobodyDrives(runner, roster);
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
      await runner.settled();
      const args = await history.interfaceArgs(stored).catch(async (error) => {
        await takeBack(runner, roster);
        throw error;
      });
      return {
        executable,
        args,
        cwd: stored.cwd,
        environment: pick(stored.environment, ['PATH', ...agent.homeVariables]),
      };
    },

    'server/list': () => tryServers(supervisor),

    'session/take-back': async ({ session }) => {
      await takeBack(supervisor.runner(session), roster);
      return {};
    },
  };
}

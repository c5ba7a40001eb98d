import type { Caller, Handlers } from '../../api/server.ts';
import type { Conversation, Importable } from '../../model/elsewhere.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { pick } from '../../system/environment.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { Choice } from '../profiles/choice.ts';
import { canLocate } from '../profiles/installation.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { directoryFault, isDirectory } from '../runtime/directories.ts';
import { leftConversations } from '../runtime/left-conversations.ts';
import { deriveName } from '../runtime/names.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { addHistory, goElsewhere } from '../step/elsewhere.ts';

export function createImportHandlers(supervisor: Supervisor): Pick<Handlers, 'import/list' | 'import/take'> {
  const { store, catalog, newId } = supervisor.options;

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
    const left = new Set(leftConversations(store, supervisor.sessions()));
    return found
      .map((conversation) => ({
        ...conversation,
        agent: profileName ?? agent.name,
        session: supervisor.holderOf(agent.name, conversation.agentSessionId)?.record.session.id ?? null,
      }))
      .filter(({ session, agentSessionId }) => session || !left.has(agentSessionId));
  }

  return {
    'import/list': async ({ agent }, caller) => {
      const client = supervisor.environmentOf(caller);
      const hasHistory = (choice: Choice) =>
        choice.agent.history && canLocate(choice.agent, installationOf(choice, client));
      const choices =
        agent === undefined ? catalog.accounts(client).filter(hasHistory) : [catalog.choose(agent, client)];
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
      const choice = catalog.choose(agent, client);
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
      const stored = { agentSessionId, cwd, ...installationOf(choice, client) };
      const driver = await history.driver(stored);
      const { items, model } = await history.read(stored);
      const holder = supervisor.holderOf(choice.agent.name, agentSessionId);
      if (holder) throw new Problem('conflict', `That is here already, as ${holder.record.session.name}.`);

      const id = newId();
      const params = {
        agent,
        // Only a directory that exists can be named. One that is gone is put on record below.
        cwd: isDirectory(cwd) ? cwd : '/',
        name: name ?? deriveName(title, cwd, supervisor.names()),
        settings: model ? { model } : {},
      };
      supervisor.create(id, params, client, {
        proof: proofFor(caller, { id }),
        begin(step) {
          step.update({ agentSessionId, activity: 'Imported' });
          addHistory(step, items);
          const fault = directoryFault({ name: step.session.name, cwd });
          if (fault) {
            step.update({ cwd, repo: cwd });
            step.notice('warning', fault);
          }
          if (driver)
            goElsewhere(step, { how: 'process', where: driver.where, readUpTo: items.at(-1)?.id ?? null });
        },
      });
      return { id, warning: directoryFault(supervisor.runner(id).record.session) ?? undefined };
    },
  };
}

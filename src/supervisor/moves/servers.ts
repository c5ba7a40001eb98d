/** Follows the servers that the config names, and lists their conversations. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { ServerConfig } from '../../config/schema.ts';
import type { Conversation } from '../../model/elsewhere.ts';
import { describeError } from '../../model/problem.ts';
import type { Cancel } from '../../system/clock.ts';
import { expandHome } from '../../system/environment.ts';
import type { Choice } from '../profiles/choice.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { goElsewhere } from '../step/elsewhere.ts';
import { stopWatching } from '../step/link.ts';
import { watch } from './watch.ts';

const REMEMBERED_CONVERSATIONS = 2000;

interface Server {
  name: string;
  socket: string;
  config: ServerConfig;
  cancel?: Cancel;
  /** Undefined until it has been tried. */
  trouble?: string | null;
}

export class WatchedServers {
  private servers: Server[] = [];

  constructor(private readonly supervisor: Supervisor) {}

  /** Follows the config as it is now. A broken one changes nothing. */
  sync(): void {
    const wanted = this.supervisor.options.catalog.servers();
    if (!wanted) return;
    const before = this.servers;
    this.servers = Object.entries(wanted).map(
      ([name, config]) =>
        before.find((old) => old.cancel && old.name === name && isDeepStrictEqual(old.config, config)) ?? {
          name,
          config,
          socket: expandHome(config.socket, this.supervisor.options.environment),
        },
    );
    for (const server of before) if (!this.servers.includes(server)) server.cancel?.();
    for (const server of this.servers) if (!server.cancel) this.follow(server);
    for (const runner of this.supervisor.runners.awake()) {
      const { elsewhere } = runner.record.session;
      if (elsewhere?.how === 'server' && !this.servers.some(({ socket }) => socket === elsewhere.socket))
        void leave(runner);
    }
  }

  stop(): void {
    for (const server of this.servers.splice(0)) server.cancel?.();
  }

  private follow(server: Server): void {
    try {
      const choice = this.supervisor.options.catalog.watcher(server.config.agent);
      server.cancel = choice.agent.watchServer?.(
        server.socket,
        (conversation, home) => this.found(server, choice, conversation, home),
        (why) => this.note(server, why),
      );
    } catch (error) {
      this.note(server, describeError(error));
    }
  }

  private found(server: Server, { agent, profileName }: Choice, conversation: Conversation, home?: string) {
    const { store, environment, log } = this.supervisor.options;
    const { agentSessionId } = conversation;
    try {
      // One that was listed before and has no session now was removed by the person.
      const listed = store.marks.get('watched', z.array(z.string())) ?? [];
      const wasListed = listed.includes(agentSessionId);
      if (wasListed && !this.supervisor.holderOf(agent.name, agentSessionId)) return;
      const runner = watch(this.supervisor, {
        agent: profileName ?? agent.name,
        conversation,
        elsewhere: { how: 'server', where: `the server ${server.name}`, socket: server.socket },
        environment: { ...environment, ...(home && agent.environmentForHome(home)) },
      });
      if (runner && !wasListed)
        store.marks.set('watched', [...listed, agentSessionId].slice(-REMEMBERED_CONVERSATIONS));
    } catch (error) {
      log(`server ${server.name}: ${agentSessionId} cannot be listed. ${describeError(error)}`);
    }
  }

  private note(server: Server, trouble: string | null): void {
    if (server.trouble === trouble) return;
    server.trouble = trouble;
    this.supervisor.options.log(`server ${server.name}: ${trouble ?? 'reached'}`);
  }
}

export function tryServers({ options: { catalog, environment } }: Supervisor) {
  return Promise.all(
    Object.entries(catalog.servers() ?? {}).map(async ([name, { agent, socket }]) => {
      let cancel: Cancel | undefined;
      const trouble = await new Promise<string | null>((resolve) => {
        cancel = catalog
          .watcher(agent)
          .agent.watchServer?.(expandHome(socket, environment), () => {}, resolve);
      }).catch(describeError);
      cancel?.();
      return { name, socket, trouble };
    }),
  );
}

/** Its server is no longer named, so it is Reeve's own as soon as that has let go of it. */
async function leave(runner: Runner): Promise<void> {
  const { elsewhere } = runner.record.session;
  runner.applyInTurn(stopWatching);
  await runner.effectsDone();
  runner.applyInTurn((step) => {
    if (elsewhere && step.session.elsewhere === elsewhere)
      goElsewhere(step, { how: 'process', where: elsewhere.where, readUpTo: null });
  });
}

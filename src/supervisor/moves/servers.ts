/** Follows the servers that the config names or the person has chosen, and lists their conversations. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Conversation } from '../../model/elsewhere.ts';
import { describeError } from '../../model/problem.ts';
import { type Cancel, every } from '../../system/clock.ts';
import { expandHome } from '../../system/environment.ts';
import type { Choice } from '../profiles/choice.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { goElsewhere } from '../step/elsewhere.ts';
import { stopWatching } from '../step/link.ts';
import { backgroundServers } from './background-servers.ts';
import { watch } from './watch.ts';

const REMEMBERED_CONVERSATIONS = 2000;
const LOOK_FOR_SERVERS_MS = 5000;

interface Wanted {
  /** Completes "it runs in …". */
  where: string;
  name: string;
  socket: string;
  agent: string | undefined;
}

interface Server extends Wanted {
  cancel?: Cancel;
  /** Undefined until it has been tried. */
  trouble?: string | null;
}

export class WatchedServers {
  private servers: Server[] = [];

  /** The config's, as they last were when it could be read. */
  private named: Wanted[] | undefined;
  private readonly stopLooking: Cancel;

  constructor(private readonly supervisor: Supervisor) {
    this.stopLooking = every(supervisor.options.clock, LOOK_FOR_SERVERS_MS, () => this.announce());
  }

  /** Follows the config and the person's choices as they are now. A broken config drops no server. */
  sync(): void {
    const { catalog, environment } = this.supervisor.options;
    const config = catalog.servers();
    if (config)
      this.named = Object.entries(config).map(([name, { agent, socket }]) => ({
        where: `the server ${name}`,
        name,
        socket: expandHome(socket, environment),
        agent,
      }));
    const chosen = this.unnamed()
      .filter(({ choice }) => choice === 'watched')
      .map(({ agent, socket }) => ({
        where: `the background server of ${agent}`,
        name: agent,
        socket,
        agent,
      }));
    const before = this.servers;
    this.servers = [...(this.named ?? []), ...chosen].map(
      (wanted) =>
        before.find((old) => old.cancel && isDeepStrictEqual(old, { ...old, ...wanted })) ?? { ...wanted },
    );
    this.announce();
    for (const server of before) if (!this.servers.includes(server)) server.cancel?.();
    for (const server of this.servers) if (!server.cancel) this.follow(server);
    if (!this.named) return;
    for (const runner of this.supervisor.runners.awake()) {
      const { elsewhere } = runner.record.session;
      if (elsewhere?.how === 'server' && !this.servers.some(({ socket }) => socket === elsewhere.socket))
        void leave(runner);
    }
  }

  stop(): void {
    this.stopLooking();
    for (const server of this.servers.splice(0)) server.cancel?.();
  }

  /** One that the config names is watched for that reason. */
  private unnamed() {
    return backgroundServers(this.supervisor).filter(
      (server) => !this.named?.some(({ socket }) => socket === server.socket),
    );
  }

  private announce(): void {
    const servers = this.unnamed()
      .filter(({ isThere, choice }) => isThere || choice !== 'offered')
      .map(({ socket, ...server }) => server);
    this.supervisor.announceServers(servers);
  }

  private follow(server: Server): void {
    try {
      const choice = this.supervisor.options.catalog.watcher(server.agent);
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
        elsewhere: { how: 'server', where: server.where, socket: server.socket },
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

/** The conversations that OpenCode has stored. Only a server reads its database, so each call borrows one. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { xdg } from '../../config/paths.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { AgentHost, Installation } from '../contract.ts';
import type { History, Stored } from '../history.ts';
import { isHeldAside } from '../stored-items.ts';
import { type Api, NotFound } from './api.ts';
import { findDriver } from './drivers.ts';
import { locate, withCurrentServer } from './installation.ts';
import { Message, Session } from './protocol.ts';
import type { Servers } from './servers.ts';
import { removeGuardFromHistory } from './shell-guard.ts';
import { readStored } from './stored-transcript.ts';

const Listed = z.array(Session.extend({ directory: z.string() }));
/** What the person has undone stays stored until the next prompt. */
const Undone = z.object({ revert: z.object({ messageID: z.string() }).optional() });

export function openCodeHistory(servers: Servers, host: AgentHost): History {
  function withServer<T>(account: Installation, use: (api: Api) => Promise<T>): Promise<T> {
    const { environment } = account;
    const need = { environment, executable: locate(account), profile: {}, trusted: true, cwd: host.files };
    return withCurrentServer(servers.connectUnchecked(need), account, async (lease) => {
      const result = await use(lease.client).catch((error) => {
        throw new Problem(
          error instanceof NotFound ? 'not-found' : 'failed',
          `OpenCode cannot get at what it has stored (${describeError(error)}). See \`opencode session list\`.`,
        );
      });
      await lease.release();
      return result;
    });
  }

  async function undoneFrom(api: Api, { agentSessionId: sessionID }: Stored): Promise<string | undefined> {
    return (await api.read(Undone, ({ session }) => session.get({ sessionID }))).revert?.messageID;
  }

  return {
    async list(account, most) {
      if (!existsSync(join(xdg(account.environment, 'XDG_DATA_HOME', '.local/share'), 'opencode'))) return [];
      // Without an empty directory, the SDK would fill in its own. Some of those found are left out below.
      const query = { directory: '', roots: true, limit: most * 4 };
      const sessions = await withServer(account, (api) =>
        api.read(Listed, ({ experimental }) => experimental.session.list(query)),
      );
      return sessions
        .filter(({ title }) => !isHeldAside(title))
        .slice(0, most)
        .map(({ id, title, directory, time }) => ({
          agentSessionId: id,
          title,
          cwd: directory,
          updatedAt: time.updated,
        }));
    },

    read: (stored) =>
      withServer(stored, async (api) => {
        const { agentSessionId: sessionID, cwd } = stored;
        const undone = await undoneFrom(api, stored);
        const messages = await api.read(z.array(Message), ({ session }) =>
          session.messages({ sessionID, limit: LIMITS.importedItems }),
        );
        const end = messages.findIndex(({ info }) => info.id === undone);
        const generated = join(host.files, 'generated', sessionID);
        const scope = { api, clock: host.clock, cwd, generated };
        return readStored(sessionID, end < 0 ? messages : messages.slice(0, end), scope);
      }),

    driver: async (stored) => findDriver(stored),

    fork: (stored) =>
      withServer(stored, async (api) => {
        const copy = { sessionID: stored.agentSessionId, messageID: await undoneFrom(api, stored) };
        return (await api.read(Session, ({ session }) => session.fork(copy))).id;
      }),

    async interfaceArgs(stored) {
      await withServer(stored, (api) => removeGuardFromHistory(api, stored.agentSessionId));
      return ['--session', stored.agentSessionId];
    },
  };
}

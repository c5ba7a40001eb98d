/** The conversations that OpenCode has stored. Most calls borrow a server, which takes seconds to start. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { describeError, Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import type { AgentHost, Installation } from '../contract.ts';
import { Refusal } from '../contract.ts';
import type { History, Stored } from '../history.ts';
import { isNameOfSideCall } from '../stored-items.ts';
import { type Api, NotFound } from './api.ts';
import { moveSession } from './directory.ts';
import { findDriver } from './drivers.ts';
import { exportMessages } from './export.ts';
import { fork } from './fork.ts';
import { locate, withCurrentServer } from './installation.ts';
import { dataFolder } from './login.ts';
import { Session } from './protocol.ts';
import type { Servers } from './servers.ts';
import { removeGuardFromHistory } from './shell-guard.ts';
import { readStored } from './stored-transcript.ts';
import { refuseIfPluginsWouldRun } from './trust.ts';

const Listed = z.array(Session.extend({ directory: z.string() }));

export function hasStored(environment: Environment): boolean {
  return existsSync(dataFolder(environment));
}

export function unreachable(error: unknown): Problem {
  return new Problem(
    error instanceof NotFound ? 'not-found' : 'failed',
    `OpenCode cannot get at what it has stored (${describeError(error)}). See \`opencode session list\`.`,
  );
}

export function openCodeHistory(servers: Servers, host: AgentHost): History {
  function withServer<T>(
    account: Installation & Pick<Stored, 'trusted'>,
    use: (api: Api) => Promise<T>,
  ): Promise<T> {
    // With the session's own trust, its directory's config is read no sooner here, and its server can be shared.
    const { environment, trusted = false } = account;
    const need = { environment, executable: locate(account), profile: {}, trusted, cwd: host.files };
    return withCurrentServer(servers.connectUnchecked(need), account, async (lease) => {
      const result = await use(lease.client).catch((error) => Promise.reject(unreachable(error)));
      await lease.release();
      return result;
    });
  }

  return {
    async list(account, most) {
      if (!hasStored(account.environment)) return [];
      // Without an empty directory, the SDK would fill in its own. Some of those found are left out below.
      const query = { directory: '', roots: true, limit: most * 4 };
      const sessions = await withServer(account, (api) =>
        api.read(Listed, ({ experimental }) => experimental.session.list(query)),
      );
      return sessions
        .filter(({ title }) => !isNameOfSideCall(title))
        .slice(0, most)
        .map(({ id, title, directory, time }) => ({
          agentSessionId: id,
          title,
          cwd: directory,
          updatedAt: time.updated,
        }));
    },

    async read(stored) {
      const { agentSessionId: id, cwd } = stored;
      const generated = join(host.files, 'generated', id);
      return readStored(id, await exportMessages(stored, host.files), { cwd, generated });
    },

    driver: async (stored) => findDriver(stored),

    async fork(stored, upTo, into) {
      // OpenCode would take the copy for one of no project, and then refuse to move it.
      if (!existsSync(stored.cwd))
        throw new Problem(
          'not-found',
          `OpenCode cannot copy a conversation without its directory. Restore ${stored.cwd}.`,
        );
      if (!stored.trusted) refuseIfPluginsWouldRun(stored.cwd, stored.environment);
      return withServer(stored, (api) => fork(api, stored.agentSessionId, upTo, into));
    },

    move: (stored, into) =>
      withServer(stored, (api) =>
        moveSession(api, stored.agentSessionId, into).then(
          () => true,
          (error) => (error instanceof Refusal ? false : Promise.reject(error)),
        ),
      ),

    async interfaceArgs(stored) {
      await withServer(stored, (api) => removeGuardFromHistory(api, stored.agentSessionId));
      return ['--session', stored.agentSessionId];
    },
  };
}

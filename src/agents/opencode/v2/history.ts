/** Copying and moving the conversations that OpenCode 2 has stored. */
import { z } from 'zod';
import { Problem } from '../../../model/problem.ts';
import type { AgentHost } from '../../contract.ts';
import type { History, Stored } from '../../history.ts';
import { findDriver } from '../drivers.ts';
import { locate } from '../installation.ts';
import type { Api } from './api.ts';
import { moveSession } from './opening.ts';
import { Message, Session } from './protocol.ts';
import type { Servers } from './servers.ts';

export function openCodeHistory(servers: Servers, host: AgentHost): History {
  function withServer<T>(stored: Stored, use: (api: Api) => Promise<T>): Promise<T> {
    const { environment, trusted = false } = stored;
    const need = { environment, executable: locate(stored), profile: {}, trusted, cwd: host.files };
    return servers.borrow(need, ({ client }) => use(client));
  }
  const refuse = async () => {
    throw new Problem('failed', 'Reeve cannot import from OpenCode 2. Go on with it in `opencode`.');
  };
  return {
    list: refuse,
    read: refuse,
    driver: async (stored) => findDriver(stored),
    fork: (stored, upTo, into) =>
      withServer(stored, async (api) => {
        const path = `/session/${stored.agentSessionId}`;
        const messages = await api.read(z.array(Message), `${path}/message?limit=200`);
        const before = messages[messages.findIndex(({ id }) => id === upTo) - 1]?.id;
        const { id } = await api.read(Session, `${path}/fork`, { before });
        if (into) await moveSession(api, id, into);
        return id;
      }),
    move: (stored, into) =>
      withServer(stored, (api) => moveSession(api, stored.agentSessionId, into).then(() => true)),
    interfaceArgs: async ({ agentSessionId }) => ['--session', agentSessionId],
  };
}

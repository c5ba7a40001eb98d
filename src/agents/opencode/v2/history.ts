/** The conversations that OpenCode 2 has stored. Each call borrows a server. */
import { join } from 'node:path';
import { z } from 'zod';
import type { AgentHost, Installation } from '../../contract.ts';
import type { History, Stored } from '../../history.ts';
import { isNameOfSideCall } from '../../stored-items.ts';
import { findDriver } from '../drivers.ts';
import { Undone } from '../export.ts';
import { hasStored, unreachable } from '../history.ts';
import { locate } from '../installation.ts';
import type * as v1 from '../protocol.ts';
import { readStored } from '../stored-transcript.ts';
import type { Api } from './api.ts';
import { moveSession } from './opening.ts';
import { Message, Session } from './protocol.ts';
import type { Servers } from './servers.ts';
import { partsOf, replyOf } from './translate.ts';

const Export = z.object({ info: Session.extend(Undone.shape), messages: z.array(Message) });

export function openCodeHistory(servers: Servers, host: AgentHost): History {
  function withServer<T>(account: Installation & Pick<Stored, 'trusted'>, use: (api: Api) => Promise<T>) {
    const { environment, trusted = false } = account;
    const need = { environment, executable: locate(account), profile: {}, trusted, cwd: host.files };
    return servers.borrow(need, ({ client }) =>
      use(client).catch((error) => Promise.reject(unreachable(error))),
    );
  }

  return {
    async list(account, most) {
      if (!hasStored(account.environment)) return [];
      // Some of those found are left out below.
      const sessions = await withServer(account, (api) =>
        api.read(z.array(Session), `/session?parentID=null&limit=${most * 4}`),
      );
      return sessions
        .filter(({ title }) => !isNameOfSideCall(title))
        .slice(0, most)
        .map(({ id, title, location, time }) => ({
          agentSessionId: id,
          title,
          cwd: location.directory,
          updatedAt: time.updated,
        }));
    },

    async read(stored) {
      const { agentSessionId: id, cwd } = stored;
      const { info, messages } = await withServer(stored, (api) => exportOf(api, id));
      const undone = messages.findIndex((message) => message.id === info.revert?.messageID);
      const standing = undone < 0 ? messages : messages.slice(0, undone);
      const generated = join(host.files, 'generated', id);
      return readStored(
        id,
        standing.flatMap((message) => translated(message, stored)),
        { cwd, generated },
      );
    },

    driver: async (stored) => findDriver(stored),

    fork: (stored, upTo, into) =>
      withServer(stored, async (api) => {
        const copy = await fork(api, stored.agentSessionId, upTo);
        if (into) await moveSession(api, copy, into);
        return copy;
      }),

    move: (stored, into) =>
      withServer(stored, (api) => moveSession(api, stored.agentSessionId, into).then(() => true)),

    // In its background service, a turn would go on unseen after the person has left, and beside Reeve's next.
    interfaceArgs: async ({ agentSessionId }) => ['--standalone', '--session', agentSessionId],
  };
}

function exportOf(api: Api, id: string) {
  return api.read(Export, `/experimental/session/${id}/export`);
}

/** `upTo` is the last message that the copy keeps. */
async function fork(api: Api, original: string, upTo: string | undefined): Promise<string> {
  async function firstLeftOut(): Promise<{ before?: string; title: string }> {
    const { info, messages } = await exportOf(api, original);
    const ids = messages.map(({ id }) => id);
    if (upTo && !ids.includes(upTo))
      throw new Error('that part of the conversation was undone in OpenCode itself');
    const before = ids.find(
      (id, index) => id === info.revert?.messageID || (upTo && ids[index - 1] === upTo),
    );
    return { before, title: info.title };
  }
  const copyBefore = async (before?: string) =>
    (await api.read(Session, `/session/${original}/fork`, { before })).id;

  const { before, title } = await firstLeftOut();
  let copy = await copyBefore(before);
  if (!upTo) return copy;
  // A turn that was just starting may have got into a copy of the whole.
  const late = before ? undefined : (await firstLeftOut()).before;
  if (late) {
    await api.call('DELETE', `/session/${copy}`);
    copy = await copyBefore(late);
  }
  await api.call('PATCH', `/session/${copy}`, { title });
  return copy;
}

function translated(message: Message, { agentSessionId: sessionID, cwd }: Stored): v1.Message[] {
  const { id, time } = message;
  if (message.type === 'assistant')
    return [{ info: replyOf(message, sessionID, ''), parts: partsOf(message, sessionID, cwd) }];
  if (message.type === 'user') {
    const words = {
      id,
      sessionID,
      messageID: id,
      type: 'text',
      text: message.text,
      synthetic: false,
    } as const;
    return [{ info: { id, sessionID, role: 'user', time }, parts: [words] }];
  }
  if (message.type !== 'compaction' || message.status !== 'completed') return [];
  const step = { id, time, agent: 'compaction', model: { providerID: '', id: '' } };
  return [{ info: { ...replyOf(step, sessionID, ''), summary: true }, parts: [] }];
}

/** Copies a conversation. OpenCode's own revert is of no use for a rewind, as it also reverts files. */
import { z } from 'zod';
import type { Api } from './api.ts';
import { moveSession } from './directory.ts';
import { Undone } from './export.ts';
import { Session } from './protocol.ts';

const Original = Undone.extend({ title: z.string() });
const MessageIds = z.array(z.object({ info: z.object({ id: z.string() }) }).transform(({ info }) => info.id));

/** `upTo` is the last message that the copy keeps. */
export async function fork(api: Api, original: string, upTo?: string, directory?: string): Promise<string> {
  const { revert, title } = await api.read(Original, ({ session }) => session.get({ sessionID: original }));
  const undone = revert?.messageID;
  const sessionID = await (upTo ? copyUpTo(api, original, upTo, undone) : copyBefore(api, original, undone));
  if (upTo) await api.call(({ session }) => session.update({ sessionID, title }));
  if (directory) await moveSession(api, sessionID, directory);
  return sessionID;
}

async function copyBefore(api: Api, sessionID: string, messageID: string | undefined): Promise<string> {
  return (await api.read(Session, ({ session }) => session.fork({ sessionID, messageID }))).id;
}

async function copyUpTo(api: Api, sessionID: string, last: string, undone?: string): Promise<string> {
  async function firstLeftOut(): Promise<string | undefined> {
    const ids = await api.read(MessageIds, ({ session }) => session.messages({ sessionID }));
    if (!ids.includes(last)) throw new Error('that part of the conversation was undone in OpenCode itself');
    return ids.find((id, index) => id === undone || ids[index - 1] === last);
  }
  const end = await firstLeftOut();
  const copy = await copyBefore(api, sessionID, end);
  // A turn that was just starting may have got into a copy of the whole.
  const late = end ? undefined : await firstLeftOut();
  if (!late) return copy;
  await api.call(({ session }) => session.delete({ sessionID: copy }));
  return copyBefore(api, sessionID, late);
}

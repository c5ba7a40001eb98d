/** Threads as Codex has stored them. */
import { z } from 'zod';
import type { Conversation } from '../../model/elsewhere.ts';
import type { ItemContent } from '../../model/item.ts';
import { Refusal } from '../contract.ts';
import { isNameOfSideCall } from '../stored-items.ts';
import { toGenericItem, toItem, toMessage } from './items.ts';
import { Thread, ThreadItem, Turn } from './protocol.ts';
import type { Rpc } from './rpc.ts';

const TURNS_PER_PAGE = 10;
const MOST_SUBAGENTS = 200;

export const Summary = z.object({
  id: z.string(),
  name: z.string().nullish(),
  preview: z.string(),
  cwd: z.string(),
  updatedAt: z.number(),
  model: z.string().nullish(),
  ephemeral: z.boolean().default(false),
  parentThreadId: z.string().nullish(),
  status: z.object({ type: z.string() }),
});
export type Summary = z.infer<typeof Summary>;

export function batchOf<T extends z.ZodType>(entry: T) {
  return z.object({ data: z.array(entry), nextCursor: z.string().nullish() });
}

export async function readSummary(rpc: Rpc, threadId: string): Promise<Summary> {
  return (await rpc.read(z.object({ thread: Summary }), 'thread/read', { threadId })).thread;
}

/** At any depth. */
export async function subagentsOf(rpc: Rpc, ancestorThreadId: string): Promise<Thread[]> {
  return (await rpc.read(batchOf(Thread), 'thread/list', { ancestorThreadId, limit: MOST_SUBAGENTS })).data;
}

export function isClosing(error: unknown): boolean {
  return error instanceof Refusal && error.message.includes('is closing');
}

export async function loadedThreads(rpc: Rpc): Promise<string[]> {
  return (await rpc.read(batchOf(z.string()), 'thread/loaded/list', {})).data;
}

export function isOfThePerson({ name, ephemeral, parentThreadId }: Summary): boolean {
  return !ephemeral && !parentThreadId && !isNameOfSideCall(name ?? '');
}

export function toConversation({ id, name, preview, cwd, updatedAt }: Summary): Conversation {
  return { agentSessionId: id, title: name || preview, cwd, updatedAt: updatedAt * 1000 };
}

/** The newest first. */
export async function* turnsOf(rpc: Rpc, threadId: string): AsyncGenerator<Turn> {
  const params = { threadId, limit: TURNS_PER_PAGE, sortDirection: 'desc', itemsView: 'full' };
  let cursor: string | null | undefined;
  do {
    try {
      const batch = await rpc.read(batchOf(Turn), 'thread/turns/list', { ...params, cursor });
      yield* batch.data;
      cursor = batch.nextCursor;
    } catch (error) {
      // Codex refuses to list the turns of a thread that has had none.
      if (error instanceof Refusal && !cursor && !(await readSummary(rpc, threadId)).preview) return;
      throw error;
    }
  } while (cursor);
}

export function itemsOf({ items }: Turn): ItemContent[] {
  const opening = items.find(({ type }) => type === 'userMessage');
  return items.flatMap((raw) => {
    const place = { subagent: null, status: raw.status === 'inProgress' ? 'interrupted' : 'done' } as const;
    const { data: known } = ThreadItem.safeParse(raw);
    if (!known) return toGenericItem(raw, place);
    if (known.type === 'userMessage') return toMessage(known, raw === opening ? 'follow-up' : 'steer');
    return toItem(known, place) ?? [];
  });
}

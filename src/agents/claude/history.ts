/**
 * Claude Code's own record of a conversation. The SDK's reader is of no use here: it looks in the
 * supervisor's home rather than the session's, and leaves out steers.
 */
import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../system/environment.ts';
import { parseJson } from './files.ts';
import { configDirectory } from './home.ts';
import { Assistant, User } from './protocol.ts';

const Entry = z.object({
  type: z.enum(['user', 'assistant', 'attachment']),
  uuid: z.string(),
  /** Only on the message that starts a turn. */
  turnOrigin: z.string().optional(),
  mergedSendUuids: z.array(z.string()).default([]),
  attachment: z.object({ source_uuid: z.string().optional() }).optional(),
  toolUseResult: z.unknown().optional(),
});
const Said = z.discriminatedUnion('type', [Assistant, User]);

export interface History {
  /** The uuids of the messages in it, steers included. */
  messages: string[];
  lastTurn: (Assistant | User)[];
}

/** Null until the conversation's first message. */
export async function readHistory(conversation: string, environment: Environment): Promise<History | null> {
  const file = findFile(conversation, environment);
  if (!file) return null;
  const history: History = { messages: [], lastTurn: [] };
  for await (const line of linesOf(file)) {
    const json = parseJson(line);
    const entry = Entry.safeParse(json).data;
    if (!entry) continue;
    if (entry.type === 'user') history.messages.push(entry.uuid, ...entry.mergedSendUuids);
    if (entry.attachment?.source_uuid) history.messages.push(entry.attachment.source_uuid);
    if (entry.turnOrigin) history.lastTurn = [];
    const said = Said.safeParse(json).data;
    if (said)
      history.lastTurn.push(said.type === 'user' ? { ...said, tool_use_result: entry.toolUseResult } : said);
  }
  return history;
}

/** Without a supervisor its requests fail and it carries on, so a turn with a failed call may have been cut short. */
export function hasCompleted({ lastTurn }: History): boolean {
  const blocks = lastTurn.flatMap(({ message: { content } }) => (typeof content === 'string' ? [] : content));
  if (blocks.some((block) => block?.type === 'tool_result' && block.is_error)) return false;
  const last = lastTurn.at(-1);
  return last?.type === 'assistant' && !last.error && last.message.stop_reason === 'end_turn';
}

export function findFile(conversation: string, environment: Environment): string | undefined {
  const projects = join(configDirectory(environment), 'projects');
  if (!existsSync(projects)) return undefined;
  return readdirSync(projects)
    .map((project) => join(projects, project, `${conversation}.jsonl`))
    .find(existsSync);
}

/** Splits on LF alone, as readline also splits on U+2028. A last line that a crash cut off is left out. */
export async function* linesOf(file: string): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of createReadStream(file, 'utf8')) {
    const [first, ...others] = String(chunk).split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
}

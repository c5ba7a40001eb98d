/**
 * Claude Code's own record of a conversation. The SDK's reader is of no use here: it looks in the
 * supervisor's home rather than the session's, and leaves out steers.
 */

import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../../../model/limits.ts';
import type { Environment } from '../../../system/environment.ts';
import { namesIn } from '../../../system/files.ts';
import { parseJson } from '../../../system/json.ts';
import { readLines } from '../../../system/lines.ts';
import { configDirectory } from './home.ts';
import { blocksOf, Said } from './protocol.ts';

const Entry = z.object({
  type: z.enum(['user', 'assistant', 'attachment']),
  uuid: z.string(),
  /** Only on the message that starts a turn. */
  turnOrigin: z.string().optional(),
  mergedSendUuids: z.array(z.string()).default([]),
  attachment: z.object({ source_uuid: z.string().optional() }).optional(),
  toolUseResult: z.unknown().optional(),
});

export interface StoredConversation {
  /** The uuids of the messages in it, steers included. */
  messages: string[];
  lastTurn: Said[];
  /** The uuid of the last thing that was said. */
  lastEntry: string | null;
}

/** Null until the conversation's first message. */
export async function readConversation(
  conversation: string,
  environment: Environment,
): Promise<StoredConversation | null> {
  const file = findFile(conversation, environment);
  if (!file) return null;
  const history: StoredConversation = { messages: [], lastTurn: [], lastEntry: null };
  for await (const json of entriesOf(file)) {
    const entry = Entry.safeParse(json).data;
    if (!entry) continue;
    if (entry.type === 'user') history.messages.push(entry.uuid, ...entry.mergedSendUuids);
    if (entry.attachment?.source_uuid) history.messages.push(entry.attachment.source_uuid);
    if (entry.type !== 'attachment') history.lastEntry = entry.uuid;
    if (entry.turnOrigin) history.lastTurn = [];
    const said = Said.safeParse(json).data;
    if (said)
      history.lastTurn.push(said.type === 'user' ? { ...said, tool_use_result: entry.toolUseResult } : said);
  }
  return history;
}

/** Without a supervisor its requests fail and it carries on, so a turn with a failed call may have been cut short. */
export function hasCompleted({ lastTurn }: StoredConversation): boolean {
  const blocks = lastTurn.flatMap(blocksOf);
  if (blocks.some((block) => block?.type === 'tool_result' && block.is_error)) return false;
  const last = lastTurn.at(-1);
  return last?.type === 'assistant' && !last.error && last.message.stop_reason === 'end_turn';
}

export function findFile(conversation: string, environment: Environment): string | undefined {
  const projects = join(configDirectory(environment), 'projects');
  return namesIn(projects)
    .map((project) => join(projects, project, `${conversation}.jsonl`))
    .find(existsSync);
}

/** The value of each line. It is undefined for one that is oversized, or that a crash has cut off. */
export async function* entriesOf(file: string): AsyncGenerator<unknown> {
  for await (const line of readLines(createReadStream(file), LIMITS.agentRecordBytes))
    yield parseJson(line?.toString() ?? null);
}

import { isDeepStrictEqual } from 'node:util';
import { describeFiles, type FileChange, fileChange, wholeFileDiff } from '../../model/file-change.ts';
import type { ItemContent, ItemStatus } from '../../model/item.ts';
import type { MessageMode } from '../../model/message.ts';
import { readableJson } from '../../model/readable-json.ts';
import { parseJson } from '../../system/json.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import { delegationWords } from '../delegation-calls.ts';
import { titled } from '../retrievals.ts';
import { shellRetrievals } from '../shell-retrievals.ts';
import { toJson } from '../to-json.ts';
import type { AnyItem, Change, ThreadItem, UserMessage } from './protocol.ts';
import { plainItemWords, subagentCallWords } from './tool-words.ts';

/** Where an item stands, and its status unless it carries one of its own. */
export interface Place {
  subagent: string | null;
  status: ItemStatus;
}

const STATUSES = new Map<string, ItemStatus>([
  ['completed', 'done'],
  ['failed', 'failed'],
  ['declined', 'denied'],
  ['interrupted', 'interrupted'],
]);

/** Null for what has no place in a transcript, or gets there in another way. */
export function toItem(item: ThreadItem, place: Place): ItemContent | null {
  const status = ('status' in item && STATUSES.get(item.status)) || place.status;
  const common = { id: item.id, subagent: place.subagent, status };
  switch (item.type) {
    case 'agentMessage':
      return { ...common, kind: 'text', text: item.text };
    case 'reasoning':
      return { ...common, kind: 'reasoning', text: [...item.summary, ...item.content].join('\n\n') };
    case 'plan':
      return { ...common, kind: 'plan', text: item.text, steps: [] };
    case 'commandExecution':
      return {
        ...common,
        kind: 'command',
        text: unwrapShell(item.command),
        ...(item.cwd && shellRetrievals(item.command, item.cwd)),
        output: item.aggregatedOutput ?? '',
        exitCode: item.exitCode ?? null,
        durationMs: item.durationMs ?? null,
      };
    case 'fileChange': {
      const files = item.changes.map(toFileChange);
      return { ...common, kind: 'edit', text: describeFiles(files), files };
    }
    case 'mcpToolCall': {
      const parts = item.result?.content.map((part) => part.text ?? describePart(part)) ?? [];
      const structured = item.result?.structuredContent;
      // A server should repeat it as text, and not every one does.
      const isRepeated = parts.some((part) => isDeepStrictEqual(parseJson(part), structured));
      if (structured && !isRepeated) parts.push(toJson(structured));
      const output = item.error?.message ?? parts.join('\n');
      return {
        ...common,
        kind: 'tool',
        text: `${item.server}.${item.tool}`,
        ...delegationWords(`${item.server}.${item.tool}`, item.arguments),
        input: toJson(item.arguments),
        output,
      };
    }
    case 'imageGeneration': {
      const paths = item.savedPath ? [item.savedPath] : [];
      return {
        ...common,
        kind: 'tool',
        text: 'image generation',
        ...titled('Generate an image', item.revisedPrompt),
        input: item.revisedPrompt ?? '',
        output: '',
        paths,
      };
    }
    case 'collabAgentToolCall': {
      const words = subagentCallWords(item.tool, item.prompt);
      return { ...common, ...words, kind: 'tool', text: item.tool, input: item.prompt ?? '', output: '' };
    }
    case 'hookPrompt': {
      const text = `A hook tells the model: ${item.fragments.map(({ text }) => text).join(' ')}`;
      return { ...common, kind: 'notice', level: 'info', text };
    }
    default:
      return null;
  }
}

/** An image or a sound comes as base64, which tells a reader nothing. */
function describePart(part: Record<string, unknown>): string {
  return 'data' in part ? `[${String(part.type)}]` : readableJson(toJson(part));
}

/** The id that the supervisor gives a message of its own, so that none is shown twice. */
export function messageItemId(message: string): string {
  return `message:${message}`;
}

/** Skills and mentions are named in the text already. */
export function toMessage({ id, clientId, content }: UserMessage, mode: MessageMode): ItemContent {
  const text = content
    .filter(({ type }) => type !== 'skill' && type !== 'mention')
    .map(({ type, text, path }) => text ?? `[${path ?? type}]`)
    .join('\n');
  return { kind: 'message', id: messageItemId(clientId ?? id), subagent: null, status: 'done', text, mode };
}

/** Web searches, image tools and whatever Codex adds next are shown as tool calls, with all their fields. */
export function toGenericItem(item: AnyItem, place: Place): ItemContent {
  const { type, id, ...fields } = item;
  return {
    ...place,
    ...plainItemWords(item),
    id,
    kind: 'tool',
    text: type,
    input: toJson(fields),
    output: '',
  };
}

export function toFileChange({ path, kind, diff }: Change): FileChange {
  // Only an update comes as hunks, with a note after them if it moves the file. The others are the file's content.
  const hunks = kind.type === 'update' ? diff : wholeFileDiff(kind.type, diff);
  const note = `\n\nMoved to: ${kind.move_path}`;
  const bare = kind.move_path && hunks.endsWith(note) ? hunks.slice(0, -note.length) : hunks;
  return fileChange({ path, change: kind.type, movedTo: kind.move_path ?? null, diff: bare });
}

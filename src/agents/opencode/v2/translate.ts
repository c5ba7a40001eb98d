/** Version 2's steps, calls and failures in version 1's shapes, from which both versions' items and requests are made. */
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type * as v1 from '../protocol.ts';
import { PREFIX } from '../shell-guard.ts';
import type { Failure, ModelRef, Permission, Rule, Step, ToolCall } from './protocol.ts';

const RENAMED = new Map(Object.entries({ shell: 'bash', subagent: 'task', patch: 'apply_patch' }));
const TAKE_A_FILE = new Set(['read', 'edit', 'write']);

export const NO_TOKENS = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };

const Changes = z.array(z.object({ file: z.string(), patch: z.string(), status: z.string() }));

/** Where a call is. */
export interface Place {
  sessionID: string;
  messageID: string;
  cwd: string;
}

export function modelOf({ providerID, id }: ModelRef): v1.ModelRef {
  return { providerID, modelID: id };
}

export function ruleOf({ action, resource, effect }: Rule): v1.Rule {
  return { permission: action, pattern: resource, action: effect };
}

/** `parentID` is the prompt that it serves. */
export function replyOf(step: Omit<Step, 'type' | 'content'>, sessionID: string, parentID: string): v1.Reply {
  const { id, agent, model, time, finish, tokens = NO_TOKENS, error } = step;
  return {
    ...{ id, sessionID, parentID, agent, time, finish, tokens, ...modelOf(model) },
    role: 'assistant',
    summary: false,
    error: error && failureOf(error),
  };
}

/** Texts have no ids. They are counted within their step, each kind by itself. */
export function wordsId(messageID: string, type: 'text' | 'reasoning', ordinal: number): string {
  return `${messageID}:${type}:${ordinal}`;
}

/** Of a stored step. A text is empty until it is whole. */
export function partsOf({ id: messageID, content, time }: Step, sessionID: string, cwd: string): v1.Part[] {
  const counts = { text: 0, reasoning: 0 };
  return content.map((part) => {
    if (part.type === 'tool') return partOf(part, { sessionID, messageID, cwd });
    const id = wordsId(messageID, part.type, counts[part.type]++);
    const end = part.text ? (time.completed ?? time.created) : undefined;
    return { ...part, id, sessionID, messageID, synthetic: false, time: { end } };
  });
}

export function partOf({ id, name, state, time }: ToolCall, { cwd, ...place }: Place): v1.ToolPart {
  const { status, input, metadata, content = [], error } = state;
  const { path, ...rest } = input;
  const isInterrupted = error?.type === 'aborted' || error?.type === 'tool.interrupted';
  const files = filesOf(metadata, cwd);
  return {
    ...place,
    // Some providers number their calls anew in each step.
    id: `${place.messageID}:${id}`,
    callID: id,
    type: 'tool',
    tool: RENAMED.get(name) ?? name,
    state: {
      status: status === 'streaming' ? 'pending' : status,
      input: TAKE_A_FILE.has(name) ? { filePath: path, ...rest } : input,
      output: state.content && content.flatMap(({ text }) => text ?? []).join('\n'),
      error: error?.message,
      metadata: {
        ...metadata,
        files: files.length > 0 ? files : undefined,
        sessionId: metadata.sessionID,
        interrupted: isInterrupted,
        denied: error?.type === 'permission.rejected',
        inBackground: status === 'completed' && metadata.status === 'running',
      },
      time: { start: time.created, end: time.completed },
      attachments: content.flatMap(({ uri, mime }, index) =>
        uri && mime ? { id: `${id}-${index}`, mime, url: uri } : [],
      ),
    },
  };
}

/** `call` is the one that asks. Only that holds a command's whole line. */
export function askedOf(permission: Permission, call: v1.ToolPart | undefined, cwd: string): v1.Asked {
  const { action, resources, metadata, source, save: _lasting, message: _why, ...rest } = permission;
  return {
    ...rest,
    permission: RENAMED.get(action) ?? action,
    patterns: resources,
    tool: source && { messageID: source.messageID, callID: source.id },
    metadata: metadataOf(permission, call, cwd),
  };
}

function metadataOf({ action, resources, metadata }: Permission, call: v1.ToolPart | undefined, cwd: string) {
  const command = call?.tool === 'bash' && call.state.input.command;
  if (typeof command === 'string') {
    const directories = resources.map((resource) => resource.replace(/\/\*$/, ''));
    return {
      ...metadata,
      command: PREFIX + command,
      ...(action === 'external_directory' && { directories }),
    };
  }
  // An MCP tool repeats its call's input, which the request shows already.
  if (call && isDeepStrictEqual(metadata, { input: call.state.input })) return {};
  if (action !== 'edit') return metadata;
  const shown = filesOf(metadata, cwd);
  // A file that is moved has a diff under only one of its names.
  const others = resources
    .map((resource) => ({ filePath: resolve(cwd, resource), type: 'update', patch: '' }))
    .filter(({ filePath }) => !shown.some((file) => file.filePath === filePath));
  return { ...metadata, filepath: '', diff: '', files: [...shown, ...others] };
}

function filesOf({ files }: Record<string, unknown>, cwd: string) {
  return (Changes.safeParse(files).data ?? []).map(({ file, patch, status }) => ({
    filePath: resolve(cwd, file),
    type: status === 'added' ? 'add' : status === 'deleted' ? 'delete' : 'update',
    patch,
  }));
}

export function failureOf({ type, message, status, response }: Failure): v1.Failure {
  const data = { message, statusCode: status, responseBody: response?.body };
  if (type === 'aborted') return { name: 'MessageAbortedError', data };
  // It has asked the model to go on, twice.
  if (message.includes('output token limit')) return { name: 'MessageOutputLengthError', data };
  if (type === 'provider.content-filter') return { name: 'ContentFilterError', data };
  if (type === 'provider.auth' && !status) return { name: 'ProviderAuthError', data };
  if (type.endsWith('budget-limit')) return { name: 'APIError', data: { message, statusCode: 402 } };
  if (/^provider\.(free|go|chatgpt)-limit$/.test(type))
    return { name: 'APIError', data: { ...data, responseBody: 'usage limit reached' } };
  if (type === 'provider.no-route') return { name: 'APIError', data: { message, statusCode: 404 } };
  const isOfCall = status !== undefined || type === 'provider.transport' || type === 'provider.timeout';
  return { name: isOfCall ? 'APIError' : 'UnknownError', data };
}

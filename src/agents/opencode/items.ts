/** OpenCode's tool calls as items of a transcript. */

import { resolve } from 'node:path';
import { z } from 'zod';
import { describeFiles, type FileChange } from '../../model/file-change.ts';
import type { ItemContent, ItemStatus } from '../../model/item.ts';
import { stepStatus } from '../items.ts';
import { shellRetrievals } from '../shell-retrievals.ts';
import { toJson } from '../to-json.ts';
import { EDITING_TOOLS, filesChangedBy } from './edits.ts';
import { pathOf } from './generated.ts';
import type { ToolPart } from './protocol.ts';
import { asWritten } from './shell-guard.ts';
import { toolWords } from './tool-words.ts';

export interface Directories {
  cwd: string;
  /** For generated files that have no path of their own. */
  generated: string;
}

/** What only a call's request tells about it. */
export interface RequestNotes {
  files?: FileChange[];
  approvedAt?: number;
}

interface Setting extends Directories, RequestNotes {
  subagent: string | null;
  /** The prompt that the call serves. Each has one checklist. */
  prompt: string;
}

const Command = z.object({ command: z.string(), workdir: z.string().catch('.') });
const Progress = z.object({ output: z.string().catch(''), exit: z.number().nullable().catch(null) });
const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });

const DENIED = /^The user (rejected permission|dismissed this|has specified a rule)/;
const ABORTED = /<shell_metadata>[^<]*User aborted the command/;

/** Null for what gets into the transcript in another way: a sub-agent as itself, and a question as a request. */
export function toItem(part: ToolPart, setting: Setting): ItemContent | null {
  const { id, tool, state } = part;
  const common = { id, subagent: setting.subagent, status: statusOf(part) };
  if (state.status === 'pending' || tool === 'question') return null;
  if (tool === 'task' && (common.status !== 'failed' || state.metadata.sessionId)) return null;

  const { command, workdir = '.' } = (tool === 'bash' && Command.safeParse(state.input).data) || {};
  if (command)
    return {
      ...common,
      kind: 'command',
      text: asWritten(command),
      ...shellRetrievals(asWritten(command), resolve(setting.cwd, workdir)),
      ...commandResult(part, common.status, setting.approvedAt),
    };

  const files = EDITING_TOOLS.has(tool) ? (setting.files ?? filesChangedBy(part, setting.cwd)) : null;
  if (files) return { ...common, kind: 'edit', text: describeFiles(files), files };

  const todos = tool === 'todowrite' && Todos.safeParse(state.input).data?.todos;
  if (todos) {
    const steps = todos
      .filter(({ status }) => status !== 'cancelled')
      .map(({ content, status }) => ({ text: content, status: stepStatus(status) }));
    return { ...common, kind: 'plan', id: `plan:${setting.prompt}`, text: '', steps };
  }

  // What these two attach was there already.
  const generated = tool === 'read' || tool === 'webfetch' ? [] : state.attachments;
  return {
    ...common,
    kind: 'tool',
    text: tool,
    ...toolWords(tool, state.input, setting.cwd),
    input: toJson(state.input),
    output: state.output ?? state.error ?? '',
    paths: generated.map((attachment) => pathOf(attachment, setting.generated)),
  };
}

/** A running command reports the tail of its output, each time whole. */
export function outputAddedSince(before: ToolPart, now: ToolPart): string {
  const [shown, { output }] = [
    Progress.parse(before.state.metadata).output,
    Progress.parse(now.state.metadata),
  ];
  if (output.startsWith(shown)) return output.slice(shown.length);
  const seam = shown.slice(-200);
  const found = output.lastIndexOf(seam);
  return found < 0 ? output : output.slice(found + seam.length);
}

function statusOf({ tool, state }: ToolPart): ItemStatus {
  if (state.status === 'pending' || state.status === 'running') return 'running';
  if (state.metadata.interrupted) return 'interrupted';
  if (state.status === 'error')
    return state.metadata.denied || DENIED.test(state.error ?? '') ? 'denied' : 'failed';
  if (tool !== 'bash' || state.metadata.exit === 0 || state.metadata.inBackground) return 'done';
  return ABORTED.test(state.output ?? '') ? 'interrupted' : 'failed';
}

/** OpenCode's clock for a command includes the wait for its approval. */
function commandResult({ state }: ToolPart, status: ItemStatus, approvedAt: number | undefined) {
  const { output: soFar, exit } = Progress.parse(state.metadata);
  const output =
    (status !== 'interrupted' && state.output) || soFar || (status === 'failed' && state.error) || '';
  const durationMs = exit !== null && approvedAt && state.time?.end ? state.time.end - approvedAt : null;
  return { output: output === '(no output)' ? '' : output, exitCode: exit, durationMs };
}

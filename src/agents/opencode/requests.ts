/** What the person is shown for each permission and question that OpenCode raises. */

import { resolve } from 'node:path';
import { z } from 'zod';
import type { RequestContent } from '../../model/request.ts';
import { extrasOf, openQuestion, unknownRequest } from '../requests.ts';
import { toJson } from '../to-json.ts';
import { EditMetadata, filesAskedFor } from './edits.ts';
import type { Asked, ToolPart } from './protocol.ts';
import { asWritten, LEAVING } from './shell-guard.ts';

export const CallRef = z.object({ messageID: z.string(), callID: z.string() });
export type CallRef = z.infer<typeof CallRef>;

const routing = { id: z.string(), sessionID: z.string(), tool: CallRef.nullish() };

const Permission = z.object({
  ...routing,
  permission: z.string(),
  patterns: z.array(z.string()),
  metadata: z.record(z.string(), z.unknown()),
  /** Offers a lasting rule, which Reeve never takes up. */
  always: z.unknown().optional(),
});

const Question = z.object({
  question: z.string(),
  header: z.string().optional(),
  options: z.array(z.object({ label: z.string(), description: z.string().default('') })),
  multiple: z.boolean().nullish(),
  custom: z.boolean().nullish(),
});
const Questions = z.object({ ...routing, questions: z.array(Question.loose()).min(1) });

const Command = z.object({ command: z.string() });
const CommandOutside = Command.extend({ directories: z.array(z.string()), patterns: z.unknown().optional() });
const CommandInput = z.object({ workdir: z.string().default('.') });

const WEB_TOOLS = new Set(['webfetch', 'websearch']);

/** `call` is the tool call that asks. Only that holds a command's directory and an MCP tool's input. */
export function permissionContent(
  asked: Asked,
  call: ToolPart | undefined,
  cwd: string,
  isSandboxed = false,
): RequestContent {
  const { data } = Permission.safeParse(asked);
  if (!data || (data.tool && !call)) return unknownRequest('permission.asked', asked);
  const { permission, patterns, metadata } = data;
  const common = (read: z.ZodObject) => ({
    reason: null,
    extras: [...extrasOf(asked, Permission), ...extrasOf(metadata, read)],
  });

  if (call?.tool === 'bash' && (permission === 'bash' || permission === 'external_directory')) {
    const { data: outside } = CommandOutside.safeParse(metadata);
    const { data: input } = CommandInput.safeParse(call.state.input);
    const { data: known } = Command.safeParse(metadata);
    if (!known || !input) return unknownRequest('permission.asked', asked);
    const { reason, extras } = common(outside ? CommandOutside : Command);
    const reach = outside?.directories.map((directory) => `reaches into ${directory}`) ?? [];
    const leaving = isSandboxed ? LEAVING.exec(known.command) : null;
    return {
      kind: 'command',
      command: asWritten(known.command),
      cwd: resolve(cwd, input.workdir),
      reason: leaving?.[1]?.trim() || reason,
      extras: [...(isSandboxed ? [] : reach), ...extras],
      ...(isSandboxed && { sandbox: leaving ? 'outside' : 'inside' }),
    };
  }
  if (permission === 'edit') {
    const { data: edit } = EditMetadata.safeParse(metadata);
    if (!edit) return unknownRequest('permission.asked', asked);
    return { kind: 'edit', files: filesAskedFor(edit), ...common(EditMetadata) };
  }
  // An MCP tool asks under its own name, `server_tool`, and says nothing more.
  const isMcpTool = permission.includes('_') && patterns.join() === '*';
  const onlyReadsWeb = WEB_TOOLS.has(permission);
  if (call?.tool === permission && (onlyReadsWeb || isMcpTool)) {
    const extras = onlyReadsWeb ? extrasOf(asked, Permission) : common(z.object({})).extras;
    const input = toJson(call.state.input);
    return { kind: 'tool', tool: permission, input, onlyReadsWeb, reason: null, extras };
  }
  const permissions = patterns.map((pattern) => `${permission} ${pattern}`);
  return { kind: 'permission', permissions, ...common(z.object({})) };
}

/** The directories outside the session's own that a permission is about, if it is only about that. */
export function directoriesAskedFor(asked: Asked): string[] | null {
  const { data } = Permission.strict().safeParse(asked);
  if (data?.permission !== 'external_directory') return null;
  return data.patterns.map((pattern) => pattern.replace(/\/\*$/, '') || '/');
}

export function questionContent(asked: Asked): RequestContent {
  const { data } = Questions.safeParse(asked);
  if (!data) return unknownRequest('question.asked', asked);
  return {
    kind: 'question',
    questions: data.questions.map(({ question, options, multiple, custom }, index) => ({
      ...openQuestion(String(index), question, options),
      typed: custom === false ? 'nothing' : 'text',
      multiple: multiple ?? false,
    })),
    reason: null,
    extras: [...extrasOf(asked, Questions), ...data.questions.flatMap((one) => extrasOf(one, Question))],
  };
}

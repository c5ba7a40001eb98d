import { randomUUID } from 'node:crypto';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { textContent } from '../content.ts';
import type { Dialect } from '../dialect.ts';

/** `commands` repeats `command`, and the others say how long the model waits, and in which of its shells. */
const Shell = z.looseObject({ command: z.string(), description: z.string().optional() });
const NO_MATTER = new Set(['commands', 'initial_wait', 'mode', 'shellId']);
const Search = z.object({ pattern: z.string(), paths: z.unknown().optional() });
const Result = z.object({
  content: z.string().optional(),
  message: z.string().optional(),
  contents: z.array(z.object({ exitCode: z.number().optional() })).catch([]),
});
const SHELL_STATUS = /\n?<shellId: \S+ completed with exit code -?\d+>$/;

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant.usage'),
    agentId: z.string().optional(),
    data: z.object({ inputTokens: z.number(), outputTokens: z.number(), maxPromptTokens: z.number() }),
  }),
  z.object({
    type: z.literal('session.compaction_complete'),
    agentId: z.string().optional(),
    data: z.object({ success: z.boolean(), postCompactionTokens: z.number().optional() }),
  }),
]);

/** What Copilot itself says comes as the model's speech, but in one piece. */
const REMARK = /^(Info|Warning|Error): (.+)/s;
/** The transcript has these already: a new file's path, a denial and a compaction. */
const SHOWN_ALREADY = /^(Info: (\/.*|Operation cancelled by user)|Compacted conversation history and .*)$/;

export const COPILOT_DIALECT = {
  agentName: /copilot/i,
  askingMode: 'agent',
  call: (call) => ({ ...nameOf(call), ...inputOf(call), ...outputOf(call) }),
  update(update) {
    // Its estimate, which leaves out a part of what the model is sent.
    if (update.sessionUpdate === 'usage_update') return null;
    if (SHOWN_ALREADY.test(speechIn(update))) return null;
    const [, level, title] = REMARK.exec(speechIn(update)) ?? [];
    return level && title ? { sessionUpdate: 'notice', severity: level.toLowerCase(), title } : update;
  },
  events: {
    subscription: { 'github.com/copilot': { events: Event.options.map(({ shape }) => shape.type.value) } },
    method: 'github.com/copilot/sessionEvent',
    update(params) {
      const event = Event.safeParse(params).data;
      if (!event || event.agentId) return undefined;
      if (event.type === 'assistant.usage') {
        const { inputTokens, outputTokens, maxPromptTokens: size } = event.data;
        return { sessionUpdate: 'usage_update', used: inputTokens + outputTokens, size };
      }
      const status = event.data.success ? 'completed' : 'failed';
      const _meta = { tokensAfter: event.data.postCompactionTokens };
      return { sessionUpdate: 'compaction_update', compactionId: randomUUID(), status, _meta };
    },
  },
  hasRunningTotal: true,
  failureIn: (update) => /^Error: (.+)/s.exec(speechIn(update))?.[1],
  compactCommand: '/compact',
  modelVariable: 'COPILOT_MODEL',
} satisfies Dialect;

function speechIn(update: SessionUpdate): string {
  const isSpeech = update.sessionUpdate === 'agent_message_chunk';
  return isSpeech && update.content.type === 'text' ? update.content.text : '';
}

/** A request names an MCP tool without its server, which only the call's first title has. */
function nameOf(call: ToolCallUpdate): Partial<ToolCallUpdate> {
  const isFirst = 'sessionUpdate' in call && call.sessionUpdate === 'tool_call';
  const name = call.title ?? '';
  // A title can also be the model's own description, which must not pass for another tool's name.
  const isModels = JSON.stringify(call.rawInput ?? '').includes(name);
  return isFirst && /^\S+-\S+$/.test(name) && !isModels ? { name } : {};
}

function inputOf({ kind, title, rawInput }: ToolCallUpdate): Partial<ToolCallUpdate> {
  const shell = kind === 'execute' && Shell.safeParse(rawInput).data;
  if (shell) {
    const input = Object.entries(shell).filter(([name]) => !NO_MATTER.has(name));
    return { rawInput: { description: title, ...Object.fromEntries(input) } };
  }
  const search = kind === 'read' && Search.safeParse(rawInput).data;
  if (!search) return {};
  return { kind: 'search', rawInput: { pattern: search.pattern, path: [search.paths].flat()[0] } };
}

function outputOf({ rawOutput }: ToolCallUpdate): Partial<ToolCallUpdate> {
  const { content, message, contents = [] } = Result.safeParse(rawOutput).data ?? {};
  if (message) return { content: textContent(message) };
  const exit = contents.find(({ exitCode }) => exitCode !== undefined);
  return exit ? { rawOutput: exit, content: textContent(content?.replace(SHELL_STATUS, '') ?? '') } : {};
}

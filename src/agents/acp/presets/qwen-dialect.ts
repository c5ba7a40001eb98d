import { randomUUID } from 'node:crypto';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { openQuestion } from '../../requests.ts';
import { textContent } from '../content.ts';
import type { Dialect } from '../dialect.ts';

const Shell = z
  .looseObject({ command: z.string(), directory: z.string().nullish(), is_background: z.boolean().nullish() })
  .transform(({ directory, is_background: _, ...input }) => ({ ...input, cwd: directory }));
const ShellResult = z.object({ type: z.literal('shell_result'), text: z.string() });
const CallMeta = z.object({ toolName: z.string().optional(), phase: z.string().optional() }).catch({});
const Usage = z
  .object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) })
  .transform(({ usage }) => ({ input: usage.inputTokens, output: usage.outputTokens }));
const Compression = z.object({
  contextCompression: z.object({ phase: z.string(), newTokenCount: z.number().optional() }),
});
/** What Qwen itself says of background work comes as the model's speech. */
const Remark = z.object({
  sessionUpdate: z.literal('agent_message_chunk'),
  content: z.object({ text: z.string() }),
  _meta: z.object({ source: z.literal('background_notification') }),
});
const Questions = z.object({
  qwenQuestions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().catch('') })),
      multiSelect: z.boolean().catch(false),
    }),
  ),
});

export const QWEN_DIALECT = {
  agentName: /^qwen/i,
  askingMode: 'default',
  call: translateCall,
  tellsInputByRequest: true,
  update(update) {
    const title = Remark.safeParse(update).data?.content.text;
    if (title) return { sessionUpdate: 'notice', severity: 'info', title };
    const { phase, newTokenCount } = Compression.safeParse(update._meta).data?.contextCompression ?? {};
    if (phase !== 'progress' && phase !== 'done') return update;
    const status = phase === 'done' ? 'completed' : 'in_progress';
    const _meta = { tokensAfter: newTokenCount };
    return { sessionUpdate: 'compaction_update', compactionId: randomUUID(), status, _meta };
  },
  questions: {
    askedBy: ({ _meta }) =>
      Questions.safeParse(_meta).data?.qwenQuestions.map(({ question, options, multiSelect }, index) => ({
        ...openQuestion(String(index), question, options),
        multiple: multiSelect,
      })),
    reply: (answers) => ({ answers: { ...answers.map((answer) => answer.join(', ')) } }),
  },
  tokensIn: (update) => Usage.safeParse(update._meta).data,
  keepsUnansweredMessage: true,
  ownTurns: { request: '_qwencode/start_turn', end: '_qwencode/end_turn' },
  compactCommand: '/compress',
  optionalMethods: /^(craft|_qwencode)\//,
} satisfies Dialect;

function translateCall({ kind, rawInput, rawOutput, _meta }: ToolCallUpdate): Partial<ToolCallUpdate> {
  const { toolName, phase } = CallMeta.parse(_meta);
  // The text around the output is for the model.
  const result = ShellResult.safeParse(rawOutput).data;
  if (result) return { content: textContent(result.text) };
  if (toolName?.startsWith('mcp__')) return { name: toolName };
  if (kind !== 'execute') return {};
  // The model is still writing the command, and the title is the tool's name.
  return phase === 'preparing' ? { title: '…' } : { rawInput: Shell.safeParse(rawInput).data ?? rawInput };
}

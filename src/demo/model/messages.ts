/** The scripted model as Claude Code and OpenCode reach it: the Messages API. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { type Dialect, planProposal, type ToolUse, toolUse } from './messages-tools.ts';
import type { ModelCall, Reply } from './script.ts';
import { countTokens, pace, sendEvent } from './stream.ts';

const Text = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]);
const Block = z.object({ type: z.string(), text: z.string().optional(), content: Text.optional() });
const Body = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), z.array(Block)]) })),
});

/** The agents add their own notes to the history in the person's role. */
const ADDED_BY_AGENT =
  /^(<[a-z-]+>|\[Request interrupted|This session is being continued|What did we do so far\?|Continue if you have next steps)/;
/** Claude Code wraps a steer in an explanation. */
const STEER =
  /^(?:<system-reminder>\n)?The user sent a new message while you were working:\n(.*)\n\nThis is how/s;
const TO_A_SUBAGENT = /^You are a subagent spawned by another session\.\n/;
const ASKS_FOR_SUMMARY =
  /create a detailed summary of the conversation|anchored summary|summary of the conversation|^You MUST summarize the conversation|^Update the existing checkpoint/i;

export function readCall(body: string, { headers }: IncomingMessage): ModelCall {
  const { model, tools, messages } = Body.parse(JSON.parse(body));
  const blocks = messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));
  const said = blocks
    .flatMap(({ text }) => text?.trim() || [])
    .map((text) => text.replace(TO_A_SUBAGENT, ''))
    .map((text) => STEER.exec(text)?.[1] ?? text)
    .filter((text) => !ADDED_BY_AGENT.test(text));
  const session = headers['x-claude-code-session-id'] ?? headers['x-session-id'];
  // A sub-agent of OpenCode 2 calls under its parent's id.
  const brief = blocks.find(({ text }) => TO_A_SUBAGENT.test(text ?? ''))?.text;
  const isCompaction = ASKS_FOR_SUMMARY.test(said.at(-1) ?? '');
  return {
    conversation: [session, headers['x-claude-code-agent-id'], brief].filter(Boolean).join('/'),
    model,
    purpose: isCompaction ? 'compaction' : tools.length === 0 ? 'title' : 'turn',
    messages: said,
    toolResults: blocks.flatMap((block) =>
      'content' in block && block.content ? [textOf(block.content)] : [],
    ),
    body,
  };
}

function textOf(content: z.infer<typeof Text>): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}

/** Claude Code heeds them only with a subscription. */
function limitHeaders({ limitPercent: percent, isOverage }: Reply): Record<string, string | number> {
  if (percent === undefined) return {};
  const reset = Math.floor(Date.now() / 1000) + 3600;
  return {
    ...(isOverage && { 'anthropic-ratelimit-unified-overage-status': 'allowed' }),
    'anthropic-ratelimit-unified-status': isOverage ? 'rejected' : 'allowed',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': reset,
    'anthropic-ratelimit-unified-5h-utilization': percent / 100,
    'anthropic-ratelimit-unified-5h-reset': reset,
  };
}

export async function sendReply(response: ServerResponse, call: ModelCall, reply: Reply): Promise<void> {
  const dialect: Dialect = response.req.headers['x-claude-code-session-id'] ? 'claude' : 'opencode';
  const cwd = /orking directory: (.*?)\\n/.exec(call.body)?.[1] ?? '/';
  const usage = { input_tokens: reply.contextTokens ?? countTokens(call.body), output_tokens: 1 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model: call.model,
    content: [],
    usage,
  };
  // Claude Code tries out a model with a call that is not streamed.
  if (!Body.parse(JSON.parse(call.body)).stream) {
    const whole = { ...message, content: [{ type: 'text', text: 'OK' }], stop_reason: 'end_turn' };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream', ...limitHeaders(reply) });
  sendEvent(response, 'message_start', { message });

  let index = 0;
  let stopReason = reply.stopReason ?? 'end_turn';
  async function sendBlock(
    start: object,
    pieces: AsyncIterable<string> | string[],
    delta: (piece: string) => object,
  ) {
    sendEvent(response, 'content_block_start', { index, content_block: start });
    for await (const piece of pieces)
      sendEvent(response, 'content_block_delta', { index, delta: delta(piece) });
    sendEvent(response, 'content_block_stop', { index });
    index += 1;
  }

  function say(words: AsyncIterable<string>) {
    return sendBlock({ type: 'text', text: '' }, words, (text) => ({ type: 'text_delta', text }));
  }

  async function use({ name, input }: ToolUse) {
    const start = { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name, input: {} };
    await sendBlock(start, [JSON.stringify(input)], (json) => ({
      type: 'input_json_delta',
      partial_json: json,
    }));
    stopReason = 'tool_use';
  }

  // OpenCode 2 takes no summary without one of its headings.
  if (call.purpose === 'compaction' && call.body.includes('## Objective'))
    await say(pace(response, '## Objective\n'));
  for (const act of reply.acts) {
    if ('until' in act) {
      await act.until;
    } else if ('say' in act) {
      await say(pace(response, act.say, act.wordsPerSecond));
    } else if ('think' in act) {
      const words = pace(response, act.think, act.wordsPerSecond);
      const start = { type: 'thinking', thinking: '', signature: 'scripted' };
      await sendBlock(start, words, (thinking) => ({ type: 'thinking_delta', thinking }));
    } else if ('propose' in act) {
      if (dialect === 'opencode') await say(pace(response, act.propose));
      else for (const step of planProposal(act.propose, call.body)) await use(step);
    } else if (!('fail' in act)) {
      await use(toolUse(act, dialect, cwd, call.body));
    }
  }
  sendEvent(response, 'message_delta', { delta: { stop_reason: stopReason }, usage: { output_tokens: 20 } });
  sendEvent(response, 'message_stop', {});
  response.end();
}

/** The scripted model as Qwen Code and Copilot CLI reach it: chat completions. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { chatToolUse } from './chat-tools.ts';
import type { ModelCall, Reply } from './script.ts';
import { countTokens, pace, sendData } from './stream.ts';

const Content = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]);
const Body = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.object({ role: z.string(), content: Content.nullish() })),
});

/** The agents put their own notes before and after the person's words, in tags. */
const NOTES =
  /<(system[-_]reminder|current_datetime|reminder|\w+_changed_notice|system_notification)>.*?<\/\1>/gs;
/** Copilot puts it before a message in plan mode. */
const PLAN_MARK = /^\s*\[\[PLAN\]\]/;
const ASKS_FOR_SUMMARY = /<state_snapshot>|detailed summary of the conversation/;
const WORKING_DIRECTORY = /(?:Current working directory|working in the directory): (.*?)\\n/;
const STOP_REASONS: Record<string, string> = { max_tokens: 'length', refusal: 'content_filter' };

export function readCall(body: string, { headers }: IncomingMessage): ModelCall {
  const { model, tools, messages } = Body.parse(JSON.parse(body));
  const textsOf = (wanted: string) =>
    messages.filter(({ role }) => role === wanted).map(({ content }) => partsOf(content));
  const said = textsOf('user')
    .flat()
    .flatMap((text) => text.replace(NOTES, '').replace(PLAN_MARK, '').trim() || []);
  const isCompaction = ASKS_FOR_SUMMARY.test(said.at(-1) ?? '');
  return {
    conversation: `${headers['user-agent']}/${WORKING_DIRECTORY.exec(body)?.[1]}/${said[0]}`,
    model,
    purpose: isCompaction ? 'compaction' : tools.length === 0 ? 'title' : 'turn',
    messages: said,
    toolResults: textsOf('tool').map((parts) => parts.join('\n')),
    body,
  };
}

function partsOf(content: z.infer<typeof Content> | null | undefined): string[] {
  return typeof content === 'string' ? [content] : (content ?? []).map(({ text }) => text ?? '');
}

export async function sendReply(response: ServerResponse, call: ModelCall, reply: Reply): Promise<void> {
  const dialect = response.req.headers['user-agent']?.startsWith('QwenCode') ? 'qwen' : 'copilot';
  const cwd = WORKING_DIRECTORY.exec(call.body)?.[1] ?? '/';
  const input = reply.contextTokens ?? countTokens(call.body);
  const usage = { prompt_tokens: input, completion_tokens: 20, total_tokens: input + 20 };
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: call.model };
  if (!Body.parse(JSON.parse(call.body)).stream) {
    const content = reply.acts.flatMap((act) => ('say' in act ? act.say : [])).join('');
    const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...head, object: 'chat.completion', choices, usage }));
    return;
  }

  const chunk = { ...head, object: 'chat.completion.chunk' };
  const send = (delta: object, finish_reason: string | null = null) =>
    sendData(response, { ...chunk, choices: [{ index: 0, delta, finish_reason }] });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ role: 'assistant' });
  let toolCalls = 0;
  for (const act of reply.acts) {
    if ('until' in act) {
      await act.until;
    } else if ('say' in act) {
      for await (const content of pace(response, act.say, act.wordsPerSecond)) send({ content });
    } else if ('think' in act) {
      for await (const word of pace(response, act.think, act.wordsPerSecond))
        send({ reasoning_content: word });
    } else if ('propose' in act && dialect === 'copilot') {
      send({ content: act.propose });
    } else if (!('fail' in act)) {
      const asTool = 'propose' in act ? { tool: 'exit_plan_mode', input: { plan: act.propose } } : act;
      const { name, input } = chatToolUse(asTool, dialect, cwd);
      const [id, called] = [`call_${randomUUID().slice(0, 8)}`, { name, arguments: JSON.stringify(input) }];
      send({ tool_calls: [{ index: toolCalls++, id, type: 'function', function: called }] });
    }
  }
  send({}, toolCalls > 0 ? 'tool_calls' : (STOP_REASONS[reply.stopReason ?? ''] ?? 'stop'));
  sendData(response, { ...chunk, choices: [], usage });
  response.end('data: [DONE]\n\n');
}

/** The scripted model as Gemini CLI reaches it: the Gemini API. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { chatToolUse } from './chat-tools.ts';
import type { ModelCall, Reply } from './script.ts';
import { countTokens, pace, sendData } from './stream.ts';

const Part = z.object({
  text: z.string().optional(),
  functionResponse: z.object({ response: z.record(z.string(), z.unknown()) }).optional(),
});
const Body = z.object({
  tools: z.array(z.unknown()).default([]),
  contents: z.array(z.object({ role: z.string().optional(), parts: z.array(Part) })),
});

const ADDED_BY_AGENT = /^(<[a-z_]+>|System: )/;
const WORKING_DIRECTORY = /Workspace Directories:\*\*\\n\s*- (.*?)\\n/;
const STOP_REASONS: Record<string, string> = { max_tokens: 'MAX_TOKENS', refusal: 'SAFETY' };
/** Before each turn, a router asks how hard it is. */
const ROUTING = JSON.stringify({ complexity_reasoning: 'Scripted', complexity_score: 1 });

export function readCall(body: string, { url = '' }: IncomingMessage): ModelCall {
  const { tools, contents } = Body.parse(JSON.parse(body));
  const parts = contents.filter(({ role }) => role === 'user').flatMap(({ parts }) => parts);
  const texts = parts.flatMap(({ text }) => text?.trim() || []);
  const said = texts.filter((text) => !ADDED_BY_AGENT.test(text));
  const isCompaction = said.at(-1)?.includes('<state_snapshot>');
  return {
    // Nothing in a call names its session.
    conversation: `gemini/${WORKING_DIRECTORY.exec(body)?.[1]}/${said[0]}`,
    model: /models\/(.*):/.exec(url)?.[1] ?? '',
    purpose: isCompaction ? 'compaction' : tools.length === 0 ? 'title' : 'turn',
    messages: said,
    toolResults: parts.flatMap(({ functionResponse: result }) =>
      result ? [Object.values(result.response).join('\n')] : [],
    ),
    body,
  };
}

export async function sendReply(response: ServerResponse, call: ModelCall, reply: Reply): Promise<void> {
  const input = reply.contextTokens ?? countTokens(call.body);
  const usageMetadata = { promptTokenCount: input, candidatesTokenCount: 20, totalTokenCount: input + 20 };
  const piece = (parts: object[], finishReason?: string) => ({
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
    modelVersion: call.model,
    ...(finishReason && { usageMetadata }),
  });
  if (!response.req.url?.includes(':streamGenerateContent')) {
    const said = reply.acts.flatMap((act) => ('say' in act ? act.say : [])).join('');
    const text = call.body.includes('complexity_score') ? ROUTING : said;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(piece([{ text }], 'STOP')));
    return;
  }

  const cwd = WORKING_DIRECTORY.exec(call.body)?.[1] ?? '/';
  const send = (part: object) => sendData(response, piece([part]));
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  for (const act of reply.acts) {
    if ('until' in act) {
      await act.until;
    } else if ('say' in act) {
      for await (const text of pace(response, act.say, act.wordsPerSecond)) send({ text });
    } else if ('think' in act) {
      send({ text: act.think, thought: true });
    } else if ('propose' in act) {
      send({ text: act.propose });
    } else if (!('fail' in act)) {
      const { name, input: args } = chatToolUse(act, 'gemini', cwd);
      send({ functionCall: { name, args } });
    }
  }
  sendData(response, piece([{ text: '' }], STOP_REASONS[reply.stopReason ?? ''] ?? 'STOP'));
  response.end();
}

/** The scripted model as Codex reaches it: the Responses API. */

import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { quoted } from '../../system/command-line.ts';
import type { Act, ModelCall, Reply, ToolAct } from './script.ts';
import { countTokens, pace, sendEvent } from './stream.ts';

const Part = z.object({ text: z.string().optional(), encrypted_content: z.string().optional() });
const Content = z.union([z.string(), z.array(Part)]);
const Body = z.object({
  model: z.string(),
  input: z.array(
    z.object({
      type: z.string().optional(),
      role: z.string().optional(),
      content: Content.nullish(),
      output: Content.optional(),
    }),
  ),
});

/** Codex adds its own notes to the history in the person's role. */
const ADDED_BY_CODEX = /^(<[a-z_]+>|# AGENTS\.md|Another language model started)/;

export function readCall(body: string, { headers }: IncomingMessage): ModelCall {
  const { model, input } = Body.parse(JSON.parse(body));
  const messages = input
    .filter((entry) => entry.role === 'user' || entry.type === 'agent_message')
    .map((entry) => textOf(entry.content))
    .filter((text) => !ADDED_BY_CODEX.test(text));
  return {
    conversation: String(headers['thread-id']),
    model,
    purpose: messages.at(-1)?.includes('CONTEXT CHECKPOINT COMPACTION') ? 'compaction' : 'turn',
    messages,
    toolResults: input.filter((entry) => entry.output !== undefined).map((entry) => textOf(entry.output)),
    body,
  };
}

function textOf(content: z.infer<typeof Content> | null | undefined): string {
  if (typeof content === 'string') return content;
  // A task for a sub-agent travels as encrypted content, which here is the text as the script gave it.
  return (content ?? []).map((part) => part.text ?? part.encrypted_content ?? '').join('\n');
}

export async function sendReply(response: ServerResponse, call: ModelCall, reply: Reply): Promise<void> {
  const id = randomUUID();
  response.writeHead(200, { 'content-type': 'text/event-stream', ...limitHeaders(reply) });
  sendEvent(response, 'response.created', { response: { id } });
  for (const act of reply.acts) {
    if ('until' in act) await act.until;
    else if ('say' in act) await say(response, pace(response, act.say, act.wordsPerSecond));
    else if ('propose' in act)
      await say(response, pace(response, `<proposed_plan>\n${act.propose}\n</proposed_plan>`));
    else if ('think' in act) await think(response, pace(response, act.think, act.wordsPerSecond));
    else if (!('fail' in act)) {
      const item = { call_id: randomUUID(), ...toolCall(act, call.model) };
      sendEvent(response, 'response.output_item.done', { item });
    }
  }
  const input = reply.contextTokens ?? countTokens(call.body);
  const usage = { input_tokens: input, output_tokens: 20, total_tokens: input + 20 };
  sendEvent(response, 'response.completed', { response: { id, usage } });
  response.end();
}

function limitHeaders({ limitPercent, modelLimit }: Reply): Record<string, number | string> {
  const window = (limit: string, percent: number) => ({
    [`x-${limit}-primary-used-percent`]: percent,
    [`x-${limit}-primary-window-minutes`]: 300,
  });
  return {
    ...(limitPercent !== undefined && window('codex', limitPercent)),
    ...(modelLimit && {
      ...window('codex-model', modelLimit.percent),
      'x-codex-model-limit-name': modelLimit.name,
    }),
  };
}

async function say(response: ServerResponse, words: AsyncIterable<string>): Promise<void> {
  const item = { type: 'message', role: 'assistant', id: `msg_${randomUUID()}` };
  sendEvent(response, 'response.output_item.added', { item: { ...item, content: [] } });
  let text = '';
  for await (const delta of words) {
    text += delta;
    sendEvent(response, 'response.output_text.delta', { delta });
  }
  const content = [{ type: 'output_text', text }];
  sendEvent(response, 'response.output_item.done', { item: { ...item, content } });
}

async function think(response: ServerResponse, words: AsyncIterable<string>): Promise<void> {
  const item = { type: 'reasoning', id: `rs_${randomUUID()}` };
  sendEvent(response, 'response.output_item.added', { item: { ...item, summary: [] } });
  let text = '';
  for await (const delta of words) {
    text += delta;
    sendEvent(response, 'response.reasoning_summary_text.delta', { delta, summary_index: 0 });
  }
  const summary = [{ type: 'summary_text', text }];
  sendEvent(response, 'response.output_item.done', { item: { ...item, summary } });
}

function toolCall(act: ToolAct, model: string): object {
  // Later models run commands and patches from a script, and delegate through another namespace.
  const isClassic = model === 'gpt-5.5';
  if ('read' in act) return toolCall({ run: `sed -n '1,200p' ${quoted(act.read)}` }, model);
  if ('search' in act) return toolCall({ run: `grep -rn ${quoted(act.search)} ${quoted(act.in)}` }, model);
  // The model's own servers fetch it, so no call follows.
  if ('fetch' in act) {
    const action = { type: 'open_page', url: act.fetch };
    return { type: 'web_search_call', id: `ws_${randomUUID()}`, status: 'completed', action };
  }
  if ('run' in act) {
    const escalation = act.because && {
      sandbox_permissions: 'require_escalated',
      justification: act.because,
    };
    const input = { cmd: act.run, login: false, ...escalation };
    return isClassic ? functionCall('exec_command', input) : scriptCall('exec_command', input);
  }
  if ('create' in act || 'edit' in act) {
    const input = patchFor(act);
    return isClassic
      ? { type: 'custom_tool_call', name: 'apply_patch', input }
      : scriptCall('apply_patch', input);
  }
  if ('ask' in act) {
    const options = act.options.map((label) => ({ label, description: '' }));
    const question = { id: 'choice', header: 'Question', question: act.ask, options };
    return functionCall('request_user_input', { questions: [question] });
  }
  if ('askAside' in act) {
    return functionCall('request_user_input_async', {
      questions: [{ title: act.askAside, options: act.options }],
    });
  }
  if ('plan' in act) return functionCall('update_plan', act);
  if ('delegate' in act) {
    return isClassic
      ? functionCall('spawn_agent', { message: act.delegate }, 'multi_agent_v1')
      : functionCall('spawn_agent', { task_name: act.name, message: act.delegate }, 'collaboration');
  }
  if ('mcp' in act)
    return isClassic
      ? functionCall(act.mcp, act.input, `mcp__${act.server}`)
      : scriptCall(`mcp__${act.server}__${act.mcp}`, act.input);
  if (act.tool === 'exec') return { type: 'custom_tool_call', name: 'exec', input: act.input };
  return functionCall(act.tool, act.input, act.namespace);
}

function functionCall(name: string, input: unknown, namespace?: string): object {
  return { type: 'function_call', name, namespace, arguments: JSON.stringify(input) };
}

function scriptCall(tool: string, input: unknown): object {
  return {
    type: 'custom_tool_call',
    name: 'exec',
    input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
  };
}

function patchFor(act: Extract<Act, { create: string } | { edit: string }>): string {
  const signed = (sign: string, text: string) => text.replace(/\n$/, '').replace(/^/gm, sign);
  const lines =
    'create' in act
      ? [`*** Add File: ${act.create}`, signed('+', act.content)]
      : [`*** Update File: ${act.edit}`, '@@', signed('-', act.before), signed('+', act.after)];
  return ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
}

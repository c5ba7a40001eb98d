import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import * as chat from './chat.ts';
import * as gemini from './gemini.ts';
import * as messages from './messages.ts';
import * as responses from './responses.ts';
import type { Script } from './script.ts';
import { countTokens } from './stream.ts';

/** Not the person's words, although some ACP agents join them to those. */
const TERMS = /<instructions>\\nThe terms of this session.*?<\/instructions>(\\n)*/g;

const APIS = [
  { paths: /^\/v1\/responses$/, api: responses },
  { paths: /^\/v1\/messages$/, api: messages },
  { paths: /^\/v1\/chat\/completions$/, api: chat },
  { paths: /^\/v1beta\/models\/.*:(streamG|g)enerateContent$/, api: gemini },
];

export interface ScriptedModel {
  url: string;
  close(): Promise<void>;
}

/** Serves a script on loopback, in place of a real model. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    answer(request, response, script).catch((error) => response.destroy(error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

async function answer(request: IncomingMessage, response: ServerResponse, script: Script): Promise<void> {
  const [path = ''] = (request.url ?? '').split('?');
  const body = await text(request);
  if (path === '/v1/messages/count_tokens')
    return sendJson(response, 200, { input_tokens: countTokens(body) });
  if (path.endsWith(':countTokens')) return sendJson(response, 200, { totalTokens: countTokens(body) });
  const api = APIS.find(({ paths }) => paths.test(path))?.api;
  if (!api) return refuse(response, 404);
  const call = { ...api.readCall(body.replace(TERMS, ''), request), body };
  const reply = call.purpose === 'title' ? { acts: [{ say: 'Scripted session' }] } : script(call);
  const [first] = reply.acts;
  if (first && 'fail' in first && first.resetsAt) return refuseAtLimit(response, first.resetsAt);
  if (first && 'fail' in first) return refuse(response, first.fail, first.errorType, first.message);
  await api.sendReply(response, call, reply);
}

function refuse(
  response: ServerResponse,
  status: number,
  type = 'scripted_error',
  message = `Scripted failure ${status}`,
): void {
  sendJson(response, status, { type: 'error', error: { type, message } });
}

/** In the terms of every provider at once. Each agent reads its own. */
function refuseAtLimit(response: ServerResponse, resetsAt: number): void {
  const reset = Math.ceil(resetsAt / 1000);
  const headers = {
    // An agent that retries by itself is told to sit out a long wait, and soon gives up on a short one.
    'retry-after-ms': resetsAt - Date.now() > 60_000 ? resetsAt - Date.now() : 50,
    'x-codex-primary-used-percent': 100,
    'x-codex-primary-window-minutes': 300,
    'x-codex-primary-reset-at': reset,
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': reset,
  };
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  const message = `The usage limit has been reached. It resets at ${new Date(reset * 1000).toISOString()}.`;
  sendJson(response, 429, {
    type: 'error',
    error: { type: 'usage_limit_reached', message, resets_at: reset },
  });
}

function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

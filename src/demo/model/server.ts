import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { readCall, sendReply } from './responses.ts';
import type { Script } from './script.ts';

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
  if (request.url !== '/v1/responses') return refuse(response, 404);
  const call = readCall(await text(request), request.headers);
  const reply = script(call);
  const [first] = reply.acts;
  if (first && 'fail' in first) return refuse(response, first.fail, first.errorType);
  await sendReply(response, call, reply);
}

function refuse(response: ServerResponse, status: number, type = 'scripted_error'): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type, message: `Scripted failure ${status}` } }));
}

/** Reads one page over the Chrome DevTools protocol. It opens, navigates and clicks nothing. */
import { on, once } from 'node:events';
import WebSocket from 'ws';
import { z } from 'zod';
import type { Browser } from '../../model/browser.ts';
import { LIMITS } from '../../model/limits.ts';

const TEXT_LENGTH = 32 * 1024;
const LIST_BYTES = 1024 * 1024;

const Targets = z.array(z.object({ id: z.string(), type: z.string(), url: z.string() }));
const Reply = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
const Evaluated = z.object({ result: z.object({ value: z.string() }) });
const Screenshot = z.object({ data: z.string() });
const FrameTree = z.object({
  frameTree: z.object({ frame: z.object({ url: z.string(), urlFragment: z.string().default('') }) }),
});

type Call = <T>(method: string, params: object, schema: z.ZodType<T>) => Promise<T>;

export function pageText(config: Browser, signal: AbortSignal): Promise<string> {
  return withPage(config, signal, async (call) => {
    const expression = `(document.body?.innerText ?? '').slice(0, ${TEXT_LENGTH + 1})`;
    const { value } = (await call('Runtime.evaluate', { expression, returnByValue: true }, Evaluated)).result;
    return value.length > TEXT_LENGTH ? `${value.slice(0, TEXT_LENGTH)}\n[… the rest is left out]` : value;
  });
}

/** A JPEG of the visible part, in base64. */
export function pageScreenshot(config: Browser, signal: AbortSignal): Promise<string> {
  return withPage(config, signal, async (call) => {
    return (await call('Page.captureScreenshot', { format: 'jpeg', quality: 80 }, Screenshot)).data;
  });
}

/** A query or a fragment counts only if the person gave one. */
function isPage(address: string, page: string): boolean {
  if (!URL.canParse(address)) return false;
  const [found, wanted] = [new URL(address), new URL(page)];
  if (!wanted.search) found.search = '';
  if (!wanted.hash) found.hash = '';
  return found.href === wanted.href;
}

async function withPage<T>(
  config: Browser,
  signal: AbortSignal,
  read: (call: Call) => Promise<T>,
): Promise<T> {
  const { endpoint, page } = config;
  const targets = await listTargets(endpoint, signal);
  const target = targets.find(({ type, url }) => type === 'page' && isPage(url, page));
  if (!target) throw new Error(`no tab at ${endpoint} shows ${page}`);
  // The list names a socket too, but only the endpoint that the person gave is ever connected to.
  const address = new URL(
    `/devtools/page/${encodeURIComponent(target.id)}`,
    endpoint.replace(/^http/i, 'ws'),
  );
  const socket = new WebSocket(address, { maxPayload: 2 * LIMITS.imageBytes });
  // Ending a socket that is still connecting raises an error, when nothing waits for one any more.
  socket.on('error', () => {});
  try {
    await once(socket, 'open', { signal });
    const call = caller(socket, signal);
    const result = await read(call);
    const { frame } = (await call('Page.getFrameTree', {}, FrameTree)).frameTree;
    if (!isPage(frame.url + frame.urlFragment, page)) throw new Error(`the tab no longer shows ${page}`);
    return result;
  } finally {
    socket.terminate();
  }
}

async function listTargets(endpoint: string, signal: AbortSignal) {
  try {
    const response = await fetch(new URL('/json/list', endpoint), { signal, redirect: 'error' });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > LIST_BYTES) throw new Error('The list is too long.');
      chunks.push(chunk);
    }
    return Targets.parse(JSON.parse(Buffer.concat(chunks).toString()));
  } catch (cause) {
    throw new Error(`${endpoint} gave no list of tabs. Start the browser with --remote-debugging-port`, {
      cause,
    });
  }
}

function caller(socket: WebSocket, signal: AbortSignal): Call {
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  let calls = 0;
  return async (method, params, schema) => {
    const id = ++calls;
    socket.send(JSON.stringify({ id, method, params }));
    try {
      for await (const [data] of on(socket, 'message', {
        signal: AbortSignal.any([signal, closed.signal]),
      })) {
        const reply = Reply.parse(JSON.parse(String(data)));
        if (reply.id !== id) continue;
        const { data: result } = schema.safeParse(reply.result);
        if (result !== undefined) return result;
        throw new Error(
          `the browser refused ${method} (${reply.error?.message.slice(0, 200) ?? 'no result'})`,
        );
      }
    } catch (error) {
      if (!closed.signal.aborted) throw error;
    }
    throw new Error('the browser closed the connection');
  };
}

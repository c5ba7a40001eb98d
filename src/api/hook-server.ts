/** The supervisor's end of `POST /hook`. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { parseJson } from '../system/json.ts';
import { type Log, stackOf } from '../system/log.ts';
import { COME_BACK, DONE, HOOK_VERSION, type HookReport } from './hook-client.ts';
import { type IsOwnMark, identify } from './identify-caller.ts';

const SIGN_OF_LIFE_MS = 1000;

const Report = z.object({
  version: z.literal(HOOK_VERSION),
  agent: z.string(),
  id: z.string(),
  pid: z.int().optional(),
  startedAt: z.number(),
  environment: z.record(z.string(), z.string()),
  input: z.string(),
});

/** Resolves with one line for the hook to print, or with an empty text. */
export type ReceiveHook = (
  report: HookReport,
  caller: { signal: AbortSignal; askToComeBack(): void },
) => Promise<string>;

export async function serveHook(
  request: IncomingMessage,
  response: ServerResponse,
  { receive, isOwnMark, log }: { receive: ReceiveHook; isOwnMark: IsOwnMark; log: Log },
): Promise<void> {
  const gone = new AbortController();
  const pulse = setInterval(() => response.write('\n'), SIGN_OF_LIFE_MS);
  response.on('close', () => {
    clearInterval(pulse);
    gone.abort();
  });
  let output = '';
  try {
    const fits = Number(request.headers['content-length']) <= LIMITS.callBytes;
    const report = fits && Report.safeParse(parseJson(await text(request))).data;
    const askToComeBack = () => void response.write(`${COME_BACK}\n`);
    // A report can open a request and take its decision, so one from an agent's own process is not heard.
    if (report && identify(report, isOwnMark).type === 'person')
      output = await receive(report, { signal: gone.signal, askToComeBack });
  } catch (error) {
    log(`hook: ${stackOf(error)}`);
  }
  clearInterval(pulse);
  response.end(`${DONE}${output}\n`);
}

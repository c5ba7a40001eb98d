import type { OpencodeClient } from '@opencode-ai/sdk/v2/client';
import { z } from 'zod';
import type { Clock } from '../../system/clock.ts';
import { sleep, within } from '../../system/clock.ts';
import { Refusal } from '../contract.ts';

const REPLY_WAIT_MS = 120_000;
const RELOAD_WAIT_MS = 250;
const RELOAD_WAITS = 40;

export const LOST = 'OpenCode ended unexpectedly. Resume the session or send a message to go on.';

export interface Address {
  url: string;
  password: string;
}

export type Call = (
  client: OpencodeClient,
) => Promise<{ data?: unknown; error?: unknown; response?: Response | undefined }>;

const Complaint = z.object({
  name: z.string().optional(),
  message: z.string().optional(),
  data: z.looseObject({ message: z.string().optional() }).optional(),
});

export class NotFound extends Refusal {}

/**
 * OpenCode loads a directory's providers and tools for the first request that needs them. If that request's client goes
 * away meanwhile, as a killed supervisor does, every later one gets status 499 until the directory is loaded anew.
 */
class HalfLoaded extends Refusal {}

const HALF_LOADED =
  'OpenCode was cut off while it loaded this directory. Stop its sessions here, then resume them.';

/** OpenCode's server as one directory sees it. Lists and replies work only within their directory. */
export class Api {
  static async open({ url, password }: Address, directory: string, clock: Clock): Promise<Api> {
    const { createOpencodeClient } = await import('@opencode-ai/sdk/v2/client');
    const headers = { authorization: authorizationFor(password) };
    return new Api(createOpencodeClient({ baseUrl: url, directory, headers }), clock);
  }

  private constructor(
    private readonly client: OpencodeClient,
    private readonly clock: Clock,
  ) {}

  /** Rejects with a `Refusal` if OpenCode answers with an error. */
  call(call: Call): Promise<unknown> {
    return inTime(this.clock, this.callWithoutLimit(call));
  }

  /** For the calls that are answered only when their turn is over. */
  async callWithoutLimit(call: Call): Promise<unknown> {
    const { data, error, response } = await call(this.client).catch(() => {
      throw new Error(LOST);
    });
    if (!response) throw new Error(LOST);
    if (response.ok) return data;
    throw refusalOf(response, error);
  }

  async read<T>(schema: z.ZodType<T>, call: Call): Promise<T> {
    for (let tries = 1; ; tries += 1) {
      try {
        return parseAnswer(schema, await this.call(call));
      } catch (error) {
        if (!(error instanceof HalfLoaded) || tries > RELOAD_WAITS) throw error;
        if (tries === 1 && !(await this.reload())) throw error;
        // It lets go of the directory only after it has answered.
        await sleep(this.clock, RELOAD_WAIT_MS);
      }
    }
  }

  /** Returns false if a turn runs in the directory, which this would end. */
  private async reload(): Promise<boolean> {
    const running = await this.call((client) => client.session.status());
    if (Object.keys(parseAnswer(z.looseObject({}), running)).length > 0) return false;
    await this.call((client) => client.instance.dispose());
    return true;
  }

  /** Ends when the stream breaks. The SDK would reconnect in silence, though nothing is replayed. */
  async *events(stop: AbortSignal, of: 'directory' | 'server' = 'directory'): AsyncIterable<unknown> {
    // Leaving the SDK's stream early does not close its connection.
    const left = new AbortController();
    const signal = AbortSignal.any([stop, left.signal]);
    const options = { signal, sseMaxRetryAttempts: 1 };
    const { event, global } = this.client;
    try {
      yield* (await (of === 'server' ? global.event(options) : event.subscribe({}, options))).stream;
    } finally {
      left.abort();
    }
  }
}

export function authorizationFor(password: string): string {
  return `Basic ${Buffer.from(`opencode:${password}`).toString('base64')}`;
}

export function inTime<T>(clock: Clock, answer: Promise<T>): Promise<T> {
  const late = () => new Error('OpenCode does not answer. Stop the session, then resume it.');
  return within(clock, REPLY_WAIT_MS, answer, late);
}

export function refusalOf(response: Response, error: unknown): Refusal {
  if (response.status === 499) return new HalfLoaded(HALF_LOADED);
  const said = describeComplaint(error) ?? `status ${response.status}`;
  return response.status === 404 ? new NotFound(said) : new Refusal(said);
}

export function parseAnswer<T>(schema: z.ZodType<T>, answer: unknown): T {
  const { data, error } = schema.safeParse(answer);
  if (!error) return data;
  const where = error.issues[0]?.path.join('.');
  throw new Error(
    `Reeve cannot read this OpenCode's answer (at ${where}). Upgrade Reeve, or use an earlier OpenCode.`,
  );
}

export function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof NotFound)) throw error;
}

function describeComplaint(error: unknown): string | undefined {
  const { name, message, data } = Complaint.safeParse(error).data ?? {};
  const said = data?.message ?? message ?? (data ? `${name}: ${JSON.stringify(data)}` : name);
  return said?.replace(/\s+/g, ' ').trim().slice(0, 300);
}

/** The HTTP API of OpenCode 2. Its makers' client would bring a whole runtime along, for a dozen calls. */
import { Readable } from 'node:stream';
import { z } from 'zod';
import type { Clock } from '../../../system/clock.ts';
import { parseJson } from '../../../system/json.ts';
import { readLines } from '../../../system/lines.ts';
import { type Address, authorizationFor, inTime, LOST, parseAnswer, refusalOf } from '../api.ts';

const MOST_EVENT_BYTES = 64 * 1024 * 1024;

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A call waits five seconds for a directory's plugins, and then is not carried out. Installing one takes longer. */
const StillLoading = z.object({ service: z.literal('plugin') });
const MOST_TRIES = 24;

const Wrapped = z.object({ data: z.unknown() });

/** The server as one directory sees it. Paths are those below `/api`. */
export class Api {
  constructor(
    private readonly address: Address,
    private readonly directory: string,
    private readonly clock: Clock,
  ) {}

  in(directory: string): Api {
    return new Api(this.address, directory, this.clock);
  }

  /** The whole answer. Rejects with a `Refusal` if OpenCode answers with an error. */
  async call(method: Method, path: string, body?: object, tries = MOST_TRIES): Promise<unknown> {
    const exchange = this.request(method, path, body).then(async (response) => ({
      response,
      answer: parseJson(await response.text()),
    }));
    const { response, answer } = await inTime(
      this.clock,
      exchange.catch(() => Promise.reject(new Error(LOST))),
    );
    if (response.ok) return answer;
    if (tries > 1 && StillLoading.safeParse(answer).success) return this.call(method, path, body, tries - 1);
    throw refusalOf(response, answer);
  }

  /** The answer's `data`. With a `body`, it is posted. */
  async read<T>(schema: z.ZodType<T>, path: string, body?: object): Promise<T> {
    const answer = await this.call(body ? 'POST' : 'GET', path, body);
    return parseAnswer(schema, Wrapped.safeParse(answer).data?.data);
  }

  /** Those of all directories. Ends when the stream breaks. */
  async *events(stop: AbortSignal): AsyncIterable<unknown> {
    const left = new AbortController();
    try {
      const { body } = await this.request('GET', '/event', undefined, AbortSignal.any([stop, left.signal]));
      for await (const bytes of readLines(Readable.from(body ?? []), MOST_EVENT_BYTES)) {
        const line = bytes?.toString() ?? '';
        if (line.startsWith('data:')) yield parseJson(line.slice('data:'.length));
      }
    } catch {
      throw new Error(LOST);
    } finally {
      left.abort();
    }
  }

  private request(method: Method, path: string, body?: object, signal?: AbortSignal): Promise<Response> {
    const headers = {
      authorization: authorizationFor(this.address.password),
      'content-type': 'application/json',
      'x-opencode-directory': encodeURIComponent(this.directory),
    };
    return fetch(`${this.address.url}/api${path}`, { method, headers, signal, body: JSON.stringify(body) });
  }
}

/** JSON-RPC as Codex speaks it: no `jsonrpc` field, and its request ids overlap ours. */

import type WebSocket from 'ws';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import type { Clock } from '../../system/clock.ts';
import { within } from '../../system/clock.ts';
import { parseJson, wellFormedJson } from '../../system/json.ts';
import { openWebSocket } from '../../system/websocket.ts';
import { VERSION } from '../../version.ts';
import { Refusal } from '../contract.ts';
import { Greeting } from './protocol.ts';

const REPLY_WAIT_MS = 60_000;

export const LOST = 'Codex ended unexpectedly. Resume the session or send a message to go on.';

/** Sent to every client for every thread, or of no use to us. */
const UNWANTED = ['thread/started', 'thread/status/changed', 'turn/diff/updated'];

export type RequestId = string | number;

const Envelope = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.looseObject({ threadId: z.string().nullish() }).catch({}),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** A notification, or with an `id` a request. */
export interface Incoming {
  id: RequestId | undefined;
  method: string;
  params: z.infer<typeof Envelope>['params'];
}

export interface RpcListener {
  onIncoming(incoming: Incoming): void;
  onUnreadable(why: string): void;
  onLost(): void;
}

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Rpc {
  listener: RpcListener | null = null;
  /** Codex sends these right after its greeting, before anyone listens. */
  readonly configWarnings: Incoming[] = [];
  private readonly waiting = new Map<unknown, Waiting>();
  private lastId = 0;
  /** The server's `CODEX_HOME`. */
  home: string | undefined;

  /** `wanted` names notifications that are otherwise turned off. */
  static async open(path: string, clock: Clock, wanted: string[] = []): Promise<Rpc> {
    // A record over our own limit is skipped. Only one far beyond it costs the connection.
    const rpc = new Rpc(await openWebSocket(path, 4 * LIMITS.agentRecordBytes), clock);
    try {
      const greeting = await rpc.call('initialize', {
        clientInfo: { name: 'reeve', title: 'Reeve', version: VERSION },
        capabilities: {
          experimentalApi: true,
          optOutNotificationMethods: UNWANTED.filter((method) => !wanted.includes(method)),
        },
      });
      rpc.home = Greeting.safeParse(greeting).data?.codexHome;
    } catch (error) {
      rpc.close();
      throw error;
    }
    rpc.write({ method: 'initialized' });
    return rpc;
  }

  private constructor(
    private readonly socket: WebSocket,
    private readonly clock: Clock,
  ) {
    socket.on('message', (data: Buffer) => this.receive(data));
    socket.once('close', () => {
      this.listener?.onLost();
      for (const { reject } of this.waiting.values()) reject(new Error(LOST));
    });
  }

  /** Rejects with a `Refusal` if Codex answers with an error. */
  async call(method: string, params: object | null): Promise<unknown> {
    if (this.socket.readyState !== this.socket.OPEN) throw new Error(LOST);
    const id = ++this.lastId;
    const reply = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    const late = () => new Error(`Codex did not answer ${method}. Stop the session, then resume it.`);
    try {
      this.write({ id, method, params });
      return await within(this.clock, REPLY_WAIT_MS, reply, late);
    } finally {
      this.waiting.delete(id);
    }
  }

  async read<T>(schema: z.ZodType<T>, method: string, params: object | null): Promise<T> {
    const { data } = schema.safeParse(await this.call(method, params));
    if (data !== undefined) return data;
    throw new Error(
      `Reeve cannot read this Codex's answer to ${method}. Upgrade Reeve, or use an earlier Codex.`,
    );
  }

  reply(id: RequestId, response: { result: unknown } | { error: { code: number; message: string } }): void {
    this.write({ id, ...response });
  }

  close(): void {
    this.listener = null;
    this.socket.close();
  }

  private write(message: object): void {
    this.socket.send(wellFormedJson(message));
  }

  private receive(data: Buffer): void {
    if (data.length > LIMITS.agentRecordBytes) {
      this.listener?.onUnreadable(`larger than ${LIMITS.agentRecordBytes / 2 ** 20} MiB`);
      return;
    }
    const message = Envelope.safeParse(parseJson(data.toString())).data;
    if (!message) this.listener?.onUnreadable('malformed');
    else if (message.method === 'configWarning' && !this.listener)
      this.configWarnings.push({ id: undefined, method: message.method, params: message.params });
    else if (message.method)
      this.listener?.onIncoming({ id: message.id, method: message.method, params: message.params });
    else if (message.error) this.waiting.get(message.id)?.reject(new Refusal(message.error.message));
    else this.waiting.get(message.id)?.resolve(message.result);
  }
}

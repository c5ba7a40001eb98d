/** One agent process, and the SDK's connection to it. */

import { rmSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import type {
  AgentRequestMethod,
  AgentRequestParamsByMethod,
  AnyMessage,
  ClientCapabilities,
  ClientConnection,
  SessionNotification,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import { within } from '../../system/clock.ts';
import { wellFormedJson } from '../../system/json.ts';
import { lastLine } from '../../system/lines.ts';
import { type Launch, type OwnedProcess, outputOf } from '../../system/processes.ts';
import { VERSION } from '../../version.ts';
import { type AgentHost, Refusal } from '../contract.ts';
import type { Dialect } from './dialect.ts';
import { ERROR_CODES, Greeting, PROTOCOL_VERSION } from './protocol.ts';
import { readRecords } from './records.ts';

const REPLY_WAIT_MS = 60_000;
const DRAFT_WAIT_MS = 5000;

/** Without files and terminals, the agent uses its own. */
const CAPABILITIES: ClientCapabilities = {
  session: { compaction: {}, notices: {} },
  elicitation: { form: {}, url: {} },
  plan: {},
  subagents: {},
};
const NOT_OFFERED = /^(fs|terminal)\//;

/** With a method that the SDK has dropped, and that agents still have. */
type Params = AgentRequestParamsByMethod & { 'session/set_model': { sessionId: string; modelId: string } };
type AgentMethod = AgentRequestMethod | 'session/set_model';

type Sdk = typeof import('@agentclientprotocol/sdk');

interface Named {
  name: string;
  ifBroken: string;
  dialects: Dialect[];
}

export interface Incoming {
  method: string;
  params: unknown;
  /** Aborted when the agent takes the request back. */
  signal: AbortSignal;
}

export interface PeerListener {
  onUpdate(notification: SessionNotification): void;
  /** One of a dialect's `events`, or the end of one of its `ownTurns`. */
  onNotification?(method: string, params: unknown): void;
  /** Resolves with the reply. Null says that Reeve does not have the method. */
  onRequest(incoming: Incoming): Promise<object | null>;
  onUnreadable(why: string): void;
  onLost(): void;
}

/** The agent answered a call with an error. */
export class ErrorReply extends Refusal {
  constructor(
    readonly code: number,
    message: string,
    readonly data: unknown,
  ) {
    super(message);
  }
}

export class Peer {
  listener: PeerListener | null = null;
  private readonly connection: ClientConnection;
  private ending: Promise<void> | undefined;

  /** Ends whatever is left under the key first. */
  static async start(agent: Named, key: string, launch: Launch, host: AgentHost): Promise<Peer> {
    const { name, ifBroken } = agent;
    const [sdk] = await Promise.all([import('@agentclientprotocol/sdk'), host.processes.end(key)]);
    const { owned, child } = host.processes.startPiped(key, launch);
    const { stdin, stdout } = child;
    if (!owned || !stdin || !stdout) {
      const cause = lastLine((await child).originalMessage ?? '');
      throw new Problem('failed', `${name} could not be started (${cause}). ${ifBroken}`);
    }
    const peer = new Peer(name, ifBroken, agent.dialects, sdk, owned, host, stdin, stdout);
    // Its children may hold the pipe open.
    child.once('exit', () => void peer.endProcesses());
    return peer;
  }

  private constructor(
    readonly name: string,
    private readonly ifBroken: string,
    private readonly dialects: Dialect[],
    private readonly sdk: Sdk,
    readonly owned: OwnedProcess,
    private readonly host: AgentHost,
    input: Writable,
    output: Readable,
  ) {
    const records = readRecords(output, (why) => this.listener?.onUnreadable(why));
    const readable = new ReadableStream<AnyMessage>({
      async pull(controller) {
        const { done, value } = await records.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
    const write = (message: AnyMessage) =>
      new Promise<void>((resolve) => input.write(`${wellFormedJson(message)}\n`, () => resolve()));
    const client = sdk.client({ name: 'reeve' });
    const notifications = dialects.flatMap(({ events, ownTurns }) => [events?.method, ownTurns?.end]);
    for (const method of notifications.filter((name) => name !== undefined))
      client.onNotification(method, z.unknown(), ({ params }) =>
        this.listener?.onNotification?.(method, params),
      );
    this.connection = client
      .onNotification('session/update', ({ params }) => this.listener?.onUpdate(params))
      .onRequest('*', (incoming) => this.reply(incoming))
      .connect({ readable, writable: new WritableStream({ write }) });
    this.connection.signal.addEventListener('abort', () => {
      void this.endProcesses();
      this.listener?.onLost();
    });
  }

  async greet(): Promise<Greeting> {
    const _meta = Object.assign({}, ...this.dialects.map(({ events }) => events?.subscription));
    const greeting = await this.read(Greeting, 'initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'reeve', title: 'Reeve', version: VERSION },
      clientCapabilities: { ...CAPABILITIES, _meta },
    });
    if (greeting.protocolVersion === PROTOCOL_VERSION) return greeting;
    const cause = `${this.name} speaks version ${greeting.protocolVersion} of ACP, and Reeve version ${PROTOCOL_VERSION}.`;
    throw new Problem('failed', `${cause} Upgrade the older of the two.`);
  }

  /** Waits without a limit. Rejects with an `ErrorReply` if the agent answers with an error. */
  async call<T, Method extends AgentMethod>(
    schema: z.ZodType<T>,
    method: Method,
    params: Params[Method],
  ): Promise<T> {
    const reply = await this.connection.agent.request<unknown>(method, params).catch((error: unknown) => {
      if (error instanceof this.sdk.RequestError) throw new ErrorReply(error.code, error.message, error.data);
      const said = lastLine(outputOf(this.owned));
      const cause = `${this.name} ended before it answered ${method}${said ? ` (${said})` : ''}.`;
      throw new Problem('failed', `${cause} ${this.ifBroken}`);
    });
    const { data } = schema.safeParse(reply);
    if (data !== undefined) return data;
    throw new Problem('failed', `Reeve cannot read ${this.name}'s answer to ${method}. Upgrade both.`);
  }

  /** A `call` that the agent should answer promptly. */
  read<T, Method extends AgentMethod>(
    schema: z.ZodType<T>,
    method: Method,
    params: Params[Method],
  ): Promise<T> {
    const late = () => new Problem('failed', `${this.name} did not answer ${method}. ${this.ifBroken}`);
    return within(this.host.clock, REPLY_WAIT_MS, this.call(schema, method, params), late);
  }

  /** For a method that is still a draft. Undefined unless the agent answers it promptly. */
  tryDraft(method: string): Promise<unknown> {
    const reply = this.connection.agent.request(method, {});
    return within(this.host.clock, DRAFT_WAIT_MS, reply, () => new Error('late')).catch(() => undefined);
  }

  cancel(sessionId: string): void {
    // A failure here means a lost connection, which is reported by itself.
    this.connection.agent.notify('session/cancel', { sessionId }).catch(() => {});
  }

  /** Ends the process and all that it started. The listener hears nothing more. */
  async close(): Promise<void> {
    this.listener = null;
    await this.endProcesses();
    this.connection.close();
  }

  /** Closes, and removes the log as well. For a key that will not be used again. */
  async discard(): Promise<void> {
    await this.close();
    rmSync(this.owned.log, { force: true });
  }

  /** Only once, since the key may by then belong to the session's next process. */
  private endProcesses(): Promise<void> {
    this.ending ??= this.host.processes.end(this.owned.key);
    return this.ending;
  }

  private async reply(incoming: Incoming): Promise<object> {
    // Some agents call these though they were not offered, and do without when refused.
    const reply = NOT_OFFERED.test(incoming.method) ? null : await this.listener?.onRequest(incoming);
    if (reply) return reply;
    throw new this.sdk.RequestError(ERROR_CODES.methodNotFound, `Reeve does not offer ${incoming.method}.`);
  }
}

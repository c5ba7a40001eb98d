import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { checkSocketDirectory, resolvePaths } from '../config/paths.ts';
import { describeError, Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { parseJson } from '../system/json.ts';
import { isNobodyListening } from '../system/socket-errors.ts';
import { VERSION } from '../version.ts';
import { type Channel, openLocalChannel } from './channel.ts';
import { ApiEvent } from './events.ts';
import { checkAllowed, identityIn } from './identity.ts';
import { METHODS, type Method, type Params, parseParams, type Result } from './methods.ts';
import { Silent } from './silence.ts';
import { encode, FromSupervisor } from './wire.ts';

/** The call may or may not have taken effect. Repeating it with the same call id is safe. */
export class CutOff extends Problem {
  constructor() {
    super('unreachable', 'The connection to the supervisor was lost. `reeve daemon logs` may say why.');
  }
}

/** For a command that changes something without a supervisor to refuse it. */
export function checkMayAct(environment: Environment): void {
  checkAllowed(identityIn(environment), 'person');
}

export function helloFrom(environment: Environment, isResident: boolean): Params<'hello'> {
  return { version: VERSION, environment, pid: process.pid, isResident };
}

/** Between a supervisor's terms and its client's. What comes in is validated afterwards. */
interface Translation {
  incoming(schema: z.ZodType, value: unknown): unknown;
  outgoing(schema: z.ZodType, value: unknown): unknown;
}

const AS_IT_IS: Translation = { incoming: (_, value) => value, outgoing: (_, value) => value };

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One connection to a supervisor, of whatever version. Every client calls through this. */
export class ApiConnection {
  supervisor: Result<'hello'> = { version: '', pid: 0 };
  onEvent: (event: ApiEvent) => void = () => {};
  readonly closed: Promise<'stopped' | 'lost'>;
  private readonly waiting = new Map<unknown, Waiting>();
  private lastId = 0;
  private lastSeq = 0;

  /** The environment says which supervisor, and is what agents are started with. Null if none runs. */
  static async open(environment: Environment, isResident = false): Promise<ApiConnection | null> {
    const paths = resolvePaths(environment);
    checkSocketDirectory(paths);
    try {
      const connection = new ApiConnection(await openLocalChannel(paths, isResident), environment);
      connection.supervisor = await connection.call('hello', helloFrom(environment, isResident));
      return connection;
    } catch (error) {
      if (isNobodyListening(error) || error instanceof CutOff) return null;
      if (error instanceof Silent) throw error;
      const cause = `The supervisor does not answer on ${paths.socket} (${describeError(error)}).`;
      throw new Problem('unreachable', `${cause} \`reeve daemon logs\` may say why.`);
    }
  }

  constructor(
    readonly channel: Channel,
    private readonly environment: Environment,
    private readonly translation = AS_IT_IS,
  ) {
    channel.onMessage = (text) => this.receive(text);
    this.closed = channel.closed;
    void channel.closed.then(() => {
      for (const { reject } of this.waiting.values()) reject(new CutOff());
    });
  }

  async call<M extends Method>(
    method: M,
    params: Params<M>,
    callId: string = randomUUID(),
  ): Promise<Result<M>> {
    const { changes, callers, params: asked, result } = METHODS[method];
    const identity = identityIn(this.environment);
    // The supervisor decides, but an older build of the same version, here or on a host, refuses nobody.
    checkAllowed(identity, callers);
    const checked = this.translation.outgoing(asked, parseParams(method, params));
    if (!this.channel.isOpen) throw new CutOff();
    const id = ++this.lastId;
    const byAgent = identity.type !== 'person' || undefined;
    this.channel.send(
      encode({ id, method, byAgent, params: Object.assign({}, checked, changes && { callId }) }),
    );
    const reply = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    const parsed = result.safeParse(
      this.translation.incoming(result, await reply.finally(() => this.waiting.delete(id))),
    );
    if (parsed.success) return parsed.data;
    throw new Problem(
      'version',
      `The supervisor's answer to ${method} cannot be read. Run \`reeve daemon stop\` where it runs.`,
    );
  }

  close(): void {
    this.channel.close();
  }

  /** After a gap or an unreadable message, only a new connection with new snapshots can be trusted. */
  private receive(text: string): void {
    const { data: message } = FromSupervisor.safeParse(parseJson(text));
    if (!message) this.close();
    else if ('error' in message) {
      this.waiting.get(message.id)?.reject(new Problem(message.error.data.problem, message.error.message));
    } else if ('id' in message) this.waiting.get(message.id)?.resolve(message.result);
    else {
      const { data: event } = ApiEvent.safeParse(this.translation.incoming(ApiEvent, message.params.event));
      if (event && message.params.seq === ++this.lastSeq) this.onEvent(event);
      else this.close();
    }
  }
}

import { randomUUID } from 'node:crypto';
import type WebSocket from 'ws';
import { checkSocketDirectory, resolvePaths } from '../config/paths.ts';
import { describeError, Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { isNobodyListening } from '../system/socket-errors.ts';
import { openWebSocket } from '../system/websocket.ts';
import { VERSION } from '../version.ts';
import type { ApiEvent } from './events.ts';
import { METHODS, type Method, type Params, parseParams, type Result } from './methods.ts';
import { encode, FromSupervisor, parseJson, STOPPED_ON_PURPOSE } from './wire.ts';

const LARGEST_REPLY_BYTES = 256 * 1024 * 1024;

/** The call may or may not have taken effect. Repeating it with the same call id is safe. */
export class CutOff extends Problem {
  constructor() {
    super('unreachable', 'The connection to the supervisor was lost. `reeve daemon logs` may say why.');
  }
}

/** A guard against accidents, not against an agent that means to get round it. */
export function checkMayAct(environment: Environment): void {
  if (!environment.REEVE_AGENT) return;
  throw new Problem(
    'failed',
    'REEVE_AGENT is set: an agent may read from Reeve but not act through it. Ask the person.',
  );
}

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One connection to a supervisor, of whatever version. Every client calls through this. */
export class Connection {
  supervisor: Result<'hello'> = { version: '', pid: 0 };
  onEvent: (event: ApiEvent) => void = () => {};
  readonly closed: Promise<'stopped' | 'lost'>;
  private readonly waiting = new Map<unknown, Waiting>();
  private lastId = 0;
  private lastSeq = 0;

  /** The environment says which supervisor, and is what agents are started with. Null if none runs. */
  static async open(environment: Environment): Promise<Connection | null> {
    const paths = resolvePaths(environment);
    checkSocketDirectory(paths);
    try {
      const connection = new Connection(await openWebSocket(paths.socket, LARGEST_REPLY_BYTES), environment);
      connection.supervisor = await connection.call('hello', { version: VERSION, environment });
      return connection;
    } catch (error) {
      if (isNobodyListening(error) || error instanceof CutOff) return null;
      const cause = `The supervisor does not answer on ${paths.socket} (${describeError(error)}).`;
      throw new Problem('unreachable', `${cause} \`reeve daemon logs\` may say why.`);
    }
  }

  private constructor(
    private readonly socket: WebSocket,
    private readonly environment: Environment,
  ) {
    socket.on('message', (data) => this.receive(String(data)));
    this.closed = new Promise((resolve) => {
      socket.once('close', (code) => {
        resolve(code === STOPPED_ON_PURPOSE ? 'stopped' : 'lost');
        for (const { reject } of this.waiting.values()) reject(new CutOff());
      });
    });
  }

  async call<M extends Method>(
    method: M,
    params: Params<M>,
    callId: string = randomUUID(),
  ): Promise<Result<M>> {
    const { changes, result } = METHODS[method];
    if (changes) checkMayAct(this.environment);
    const checked = parseParams(method, params);
    if (this.socket.readyState !== this.socket.OPEN) throw new CutOff();
    const id = ++this.lastId;
    this.socket.send(encode({ id, method, params: changes ? { ...checked, callId } : checked }));
    const reply = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    return result.parse(await reply.finally(() => this.waiting.delete(id)));
  }

  close(): void {
    this.socket.terminate();
  }

  /** After a gap or an unreadable message, only a new connection with new snapshots can be trusted. */
  private receive(text: string): void {
    const { data: message } = FromSupervisor.safeParse(parseJson(text));
    if (!message) this.close();
    else if ('error' in message) {
      this.waiting.get(message.id)?.reject(new Problem(message.error.data.problem, message.error.message));
    } else if ('id' in message) this.waiting.get(message.id)?.resolve(message.result);
    else if (message.params.seq === ++this.lastSeq) this.onEvent(message.params.event);
    else this.close();
  }
}
